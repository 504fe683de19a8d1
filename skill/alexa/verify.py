"""The verifier checks that a request comes from Alexa, as Amazon requires of a web service."""

import base64
import posixpath
import re
import time
import warnings
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import certifi
import requests
import urllib3
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.utils import CryptographyDeprecationWarning
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

from skill.alexa.envelope import SKILL_DISABLED, BadRequestError, value_at

CERTIFICATE_HOST = "s3.amazonaws.com"
CERTIFICATE_NAME = "echo-api.amazon.com"
MAX_CLOCK_SKEW_SECONDS = 150
MAX_EVENT_AGE_SECONDS = 3600  # The event for a disabled skill may come this late.
CACHED_CHAINS = 16
FETCH_SECONDS = 3
MAX_CHAIN_BYTES = 64 * 1024


def certificate_url(header: str) -> str:
    """Returns the normalised address. It refuses any where others than Amazon could put a file."""
    try:
        url = urlsplit(header)
        port = url.port
    except ValueError as error:
        raise BadRequestError("the certificate URL is malformed") from error
    is_amazons_server = (
        url.scheme == "https"
        and url.hostname == CERTIFICATE_HOST
        and port in (None, 443)
        and url.username is None
    )
    path = posixpath.normpath(re.sub("/+", "/", unquote(url.path)))
    is_amazons_bucket = re.fullmatch(r"/echo\.api/[A-Za-z0-9._/-]+", path)
    if not (is_amazons_server and is_amazons_bucket):
        raise BadRequestError("the certificate URL is not Amazon's")
    return f"https://{CERTIFICATE_HOST}{path}"


def download(url: str) -> bytes:
    """Fetches a certificate chain, within limits on its size and time, and with no redirect."""
    deadline = time.monotonic() + FETCH_SECONDS
    chain = b""
    try:
        with requests.get(url, timeout=FETCH_SECONDS, allow_redirects=False, stream=True) as reply:
            if reply.status_code != HTTPStatus.OK:
                raise BadRequestError("the certificate is not at its URL")
            while chunk := reply.raw.read1(MAX_CHAIN_BYTES, decode_content=True):
                chain += chunk
                if len(chain) > MAX_CHAIN_BYTES or time.monotonic() > deadline:
                    raise BadRequestError("the certificate is too large or too slow")
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise BadRequestError("the certificate could not be fetched") from error
    return chain


def public_roots() -> list[x509.Certificate]:
    """Returns the root certificates that browsers trust."""
    with warnings.catch_warnings():  # The library objects to a few old roots' serial numbers.
        warnings.simplefilter("ignore", CryptographyDeprecationWarning)
        return x509.load_pem_x509_certificates(Path(certifi.where()).read_bytes())


class Verifier:
    """The verifier checks a request's timestamp, certificate and signature."""

    def __init__(
        self, roots: list[x509.Certificate], fetch: Callable[[str], bytes] = download
    ) -> None:
        self._roots = Store(roots)
        self._fetch = fetch
        self._cached_signer = lru_cache(CACHED_CHAINS)(self._load_signer)

    def check(self, headers: Mapping[str, str], body: bytes, event: Any) -> None:
        """Raises `BadRequestError` unless Alexa has recently signed this body.

        `event` is the parsed body. Whatever needs no download is checked first.
        """
        now = datetime.now(UTC)
        try:
            signature = base64.b64decode(headers["Signature-256"], validate=True)
            url = headers["SignatureCertChainUrl"]
        except (KeyError, ValueError) as error:
            raise BadRequestError("the request is not signed") from error
        _check_timestamp(event, now)
        key, expiry = self._cached_signer(certificate_url(url))
        if now > expiry:
            self._cached_signer.cache_clear()
            raise BadRequestError("the certificate has expired")
        try:
            key.verify(signature, body, padding.PKCS1v15(), hashes.SHA256())
        except InvalidSignature as error:
            raise BadRequestError("the signature does not match") from error

    def _load_signer(self, url: str) -> tuple[rsa.RSAPublicKey, datetime]:
        """Fetches and validates a chain. Returns its public key, and when the chain expires."""
        pem = self._fetch(url)
        policy = PolicyBuilder().store(self._roots)
        verifier = policy.build_server_verifier(x509.DNSName(CERTIFICATE_NAME))
        try:
            leaf, *intermediates = x509.load_pem_x509_certificates(pem)
            chain = verifier.verify(leaf, intermediates)
        except (ValueError, VerificationError) as error:
            raise BadRequestError("the certificate is not a valid one of Alexa's") from error
        key = leaf.public_key()
        if not isinstance(key, rsa.RSAPublicKey):
            raise BadRequestError("the certificate's key is not RSA")
        return key, min(certificate.not_valid_after_utc for certificate in chain)


def _check_timestamp(event: Any, now: datetime) -> None:
    try:
        age = now - datetime.fromisoformat(value_at(event, "request", "timestamp"))
    except (TypeError, ValueError) as error:
        raise BadRequestError("the timestamp is unreadable") from error
    may_be_late = value_at(event, "request", "type") == SKILL_DISABLED
    max_age_seconds = MAX_EVENT_AGE_SECONDS if may_be_late else MAX_CLOCK_SKEW_SECONDS
    if not -MAX_CLOCK_SKEW_SECONDS <= age.total_seconds() <= max_age_seconds:
        raise BadRequestError("the timestamp is too far off (is this server's clock right?)")
