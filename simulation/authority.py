"""A certificate authority of our own lets tests and benchmarks sign requests as Amazon would."""

import base64
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

CHAIN_URL = "https://s3.amazonaws.com/echo.api/echo-api-cert.pem"
DAY = timedelta(days=1)


class CertifiedKey:
    """This is an RSA key with its certificate. Without an issuer, it is a self-signed root.

    An `authority` may sign other certificates, and anything else is a server called `name`.
    `valid` gives the beginning and the end of its validity, counted from now.
    """

    def __init__(
        self,
        name: str,
        issuer: "CertifiedKey | None" = None,
        *,
        authority: bool = False,
        valid: tuple[timedelta, timedelta] = (-DAY, DAY),
    ) -> None:
        self.key: rsa.RSAPrivateKey = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        self.name: x509.Name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
        self.issuer = issuer

        signer = issuer or self
        signed_by = x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.key.public_key())
        now = datetime.now(UTC)
        valid_from, valid_until = valid
        builder = (
            x509.CertificateBuilder()
            .issuer_name(signer.name)
            .subject_name(self.name)
            .public_key(self.key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now + valid_from)
            .not_valid_after(now + valid_until)
            .add_extension(x509.BasicConstraints(ca=authority, path_length=None), critical=True)
            .add_extension(_key_usage(authority), critical=True)
            .add_extension(signed_by, critical=False)
        )
        if not authority:
            host_names = x509.SubjectAlternativeName([x509.DNSName(name)])
            for_a_server = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])
            builder = builder.add_extension(host_names, critical=False)
            builder = builder.add_extension(for_a_server, critical=False)
        self.certificate = builder.sign(signer.key, hashes.SHA256())

    @property
    def pem(self) -> bytes:
        return self.certificate.public_bytes(serialization.Encoding.PEM)

    @property
    def chain(self) -> bytes:
        """Returns its own certificate and then its issuer's, as Amazon publishes them."""
        assert self.issuer, "a root has no chain"
        return self.pem + self.issuer.pem

    def headers(self, body: bytes, url: str = CHAIN_URL) -> dict[str, str]:
        """Returns the HTTP headers that sign the body, and say where to fetch the chain."""
        signature = self.key.sign(body, padding.PKCS1v15(), hashes.SHA256())
        return {"Signature-256": base64.b64encode(signature).decode(), "SignatureCertChainUrl": url}


def _key_usage(is_authority: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=is_authority,
        crl_sign=is_authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )


def fake_amazon_keys() -> tuple[CertifiedKey, CertifiedKey]:
    """Returns a new root, and a key under it that signs Alexa's requests."""
    root = CertifiedKey("Test root", authority=True)
    intermediate = CertifiedKey("Test intermediate", root, authority=True)
    return root, CertifiedKey("echo-api.amazon.com", intermediate)
