"""A certificate authority of our own, to sign requests as Amazon would."""

import base64
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

CHAIN_URL = "https://s3.amazonaws.com/echo.api/echo-api-cert.pem"
DAY = timedelta(days=1)


class Certified:
    """A key with its certificate. Without an issuer it is a root."""

    def __init__(self, name, issuer=None, *, authority=False, valid=(-DAY, DAY)):
        self.key = rsa.generate_private_key(65537, 2048)
        self.name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
        self.issuer, signer, now = issuer, issuer or self, datetime.now(UTC)
        usage = x509.KeyUsage(True, False, False, False, False, authority, authority, False, False)
        signed_by = x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.key.public_key())
        builder = (
            x509.CertificateBuilder(signer.name, self.name, self.key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now + valid[0])
            .not_valid_after(now + valid[1])
            .add_extension(x509.BasicConstraints(authority, None), critical=True)
            .add_extension(usage, critical=True)
            .add_extension(signed_by, critical=False)
        )
        if not authority:
            builder = builder.add_extension(
                x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False
            ).add_extension(
                x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False
            )
        self.certificate = builder.sign(signer.key, hashes.SHA256())

    @property
    def pem(self):
        return self.certificate.public_bytes(serialization.Encoding.PEM)

    @property
    def chain(self):
        return self.pem + self.issuer.pem

    def headers(self, body, url=CHAIN_URL):
        signature = self.key.sign(body, padding.PKCS1v15(), hashes.SHA256())
        return {"Signature-256": base64.b64encode(signature).decode(), "SignatureCertChainUrl": url}


def amazon():
    """A root, and the key that signs Alexa's requests under it."""
    root = Certified("Test root", authority=True)
    middle = Certified("Test intermediate", root, authority=True)
    return root, Certified("echo-api.amazon.com", middle)
