"""Checks that a request comes from Alexa."""

import base64
import posixpath
import re
import time
import warnings
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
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

from skill.alexa.envelope import SKILL_DISABLED, BadRequestError, dig

CERTIFICATE_HOST, CERTIFICATE_NAME = "s3.amazonaws.com", "echo-api.amazon.com"
MOST_SECONDS_OFF, MOST_SECONDS_LATE_FOR_AN_EVENT = 150, 3600
CACHED_CHAINS = 16
FETCH_SECONDS, MOST_CHAIN_BYTES = 3, 64 * 1024


def certificate_url(header: str) -> str:
    """The normalised address, if it is one where only Amazon can put a file."""
    try:
        url = urlsplit(header)
        right_server = (url.scheme, url.hostname) == ("https", CERTIFICATE_HOST)
        right_server &= url.port in (None, 443) and url.username is None
    except ValueError as error:
        raise BadRequestError("the certificate URL is malformed") from error
    path = posixpath.normpath(re.sub("/+", "/", unquote(url.path)))
    if not right_server or not re.fullmatch(r"/echo\.api/[A-Za-z0-9._/-]+", path):
        raise BadRequestError("the certificate URL is not Amazon's")
    return f"https://{CERTIFICATE_HOST}{path}"


def download(url: str) -> bytes:
    deadline, chain = time.monotonic() + FETCH_SECONDS, b""
    try:
        with requests.get(url, timeout=FETCH_SECONDS, allow_redirects=False, stream=True) as reply:
            if reply.status_code != 200:
                raise BadRequestError("the certificate is not at its URL")
            while part := reply.raw.read1(MOST_CHAIN_BYTES, decode_content=True):
                chain += part
                if len(chain) > MOST_CHAIN_BYTES or time.monotonic() > deadline:
                    raise BadRequestError("the certificate is too large or too slow")
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise BadRequestError("the certificate could not be fetched") from error
    return chain


def public_roots() -> list[x509.Certificate]:
    with warnings.catch_warnings():  # A few old roots have serial numbers that it objects to.
        warnings.simplefilter("ignore", CryptographyDeprecationWarning)
        return x509.load_pem_x509_certificates(Path(certifi.where()).read_bytes())


class Verifier:
    def __init__(
        self, roots: list[x509.Certificate], fetch: Callable[[str], bytes] = download
    ) -> None:
        self._roots, self._fetch = Store(roots), fetch
        self._signer = lru_cache(CACHED_CHAINS)(self._load_signer)

    def check(self, headers: Mapping[str, str], body: bytes, event: Any) -> None:
        """Raises `BadRequestError`. What needs no download is checked first."""
        now = datetime.now(UTC)
        try:
            signature = base64.b64decode(headers["Signature-256"], validate=True)
            url = headers["SignatureCertChainUrl"]
        except (KeyError, ValueError) as error:
            raise BadRequestError("the request is not signed") from error
        try:
            age = now - datetime.fromisoformat(dig(event, "request", "timestamp"))
        except (TypeError, ValueError) as error:
            raise BadRequestError("the timestamp is unreadable") from error
        is_event = dig(event, "request", "type") == SKILL_DISABLED
        oldest = MOST_SECONDS_LATE_FOR_AN_EVENT if is_event else MOST_SECONDS_OFF
        if not -MOST_SECONDS_OFF <= age.total_seconds() <= oldest:
            raise BadRequestError("the timestamp is too far off (is this server's clock right?)")
        key, expiry = self._signer(certificate_url(url))
        if now > expiry:
            self._signer.cache_clear()
            raise BadRequestError("the certificate has expired")
        try:
            key.verify(signature, body, padding.PKCS1v15(), hashes.SHA256())
        except InvalidSignature as error:
            raise BadRequestError("the signature does not match") from error

    def _load_signer(self, url: str) -> tuple[rsa.RSAPublicKey, datetime]:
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
