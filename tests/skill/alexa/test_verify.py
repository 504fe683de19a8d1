"""The verifier lets through only what Alexa has recently signed. The test's own authority signs."""

import json
import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from werkzeug import Response
from werkzeug.utils import redirect

from simulation.alexa import SKILL_ID, envelope
from simulation.authority import CHAIN_URL, DAY, CertifiedKey, fake_amazon_keys
from skill.alexa import verify
from skill.alexa.envelope import SKILL_DISABLED, BadRequestError
from skill.alexa.handlers import build_skill
from skill.alexa.web import create_app
from tests.support.files import serving

ROOT, ALEXA = fake_amazon_keys()


@pytest.fixture
def fetched():
    """Returns the list of the addresses that the verifier has asked for."""
    return []


@pytest.fixture
def post(saves, fetched):
    """Returns a function that posts a signed launch, and returns why it was refused, or None."""
    served = {}

    def fetch(url):
        fetched.append(url)
        return served["chain"]

    verifier = verify.Verifier([ROOT.certificate], fetch)
    app = create_app(lambda: build_skill(saves), skill_id=SKILL_ID, verifier=verifier)

    def send(
        signer=ALEXA, chain=None, url=CHAIN_URL, age_seconds=0, tamper=b"", headers=(), **request
    ):
        served["chain"] = chain or signer.chain
        sent_at = datetime.now(UTC) - timedelta(seconds=age_seconds)
        body = json.dumps(envelope({"type": "LaunchRequest", **request}, now=sent_at)).encode()
        headers = signer.headers(body, url) | dict(headers)
        response = app.test_client().post("/", data=body + tamper, headers=headers)
        assert response.status_code == (400 if "error" in response.json else 200)
        return response.json.get("error")

    return send


@pytest.mark.parametrize(
    "url",
    [
        CHAIN_URL,
        "HTTPS://S3.AmazonAWS.com:443/echo.api/echo-api-cert.pem",
        "https://s3.amazonaws.com/echo.api/../echo.api//echo-api-cert.pem#part",
    ],
)
def test_a_true_request_passes_and_the_normalised_url_is_fetched(post, fetched, url):
    assert post(url=url) is None
    assert fetched == [CHAIN_URL]


@pytest.mark.parametrize(
    "url",
    [
        "http://s3.amazonaws.com/echo.api/c.pem",
        "https://elsewhere.example/echo.api/c.pem",
        "https://s3.amazonaws.com.elsewhere.example/echo.api/c.pem",
        "https://s3.amazonaws.com@elsewhere.example/echo.api/c.pem",
        "https://s3.amazonaws.com:563/echo.api/c.pem",
        "https://s3.amazonaws.com:port/echo.api/c.pem",
        "https://s3.amazonaws.com/EcHo.aPi/c.pem",
        "https://s3.amazonaws.com/echo.api.other/c.pem",
        "https://s3.amazonaws.com/echo.api/../other/c.pem",
        "https://s3.amazonaws.com/echo.api/%2e%2e/other/c.pem",
        "https://s3.amazonaws.com/echo.api/%252e%252e/other/c.pem",
        "",
    ],
)
def test_any_other_url_is_refused_unfetched(post, fetched, url):
    assert "certificate URL" in post(url=url)
    assert fetched == []


@pytest.mark.parametrize(
    "make_signer",
    [
        lambda: fake_amazon_keys()[1],
        lambda: CertifiedKey("other.example", ALEXA.issuer),
        lambda: CertifiedKey("echo-api.amazon.com", ALEXA.issuer, valid=(-2 * DAY, -DAY)),
        lambda: CertifiedKey("echo-api.amazon.com", ALEXA.issuer, valid=(DAY, 2 * DAY)),
        lambda: CertifiedKey("echo-api.amazon.com", CertifiedKey("leaf.example", ROOT)),
    ],
    ids=["foreign root", "other name", "expired", "not yet valid", "issued by a leaf"],
)
def test_a_wrong_certificate_is_refused(post, make_signer):
    assert "not a valid one" in post(make_signer())


@pytest.mark.parametrize("chain", [b"not a certificate", ALEXA.pem], ids=["junk", "no issuer"])
def test_a_broken_chain_is_refused(post, chain):
    assert "not a valid one" in post(chain=chain)


def test_the_signature_must_be_alexas_over_the_exact_body(post):
    assert "does not match" in post(tamper=b" ")
    assert "does not match" in post(ALEXA.issuer, chain=ALEXA.chain)
    assert "not signed" in post(headers={"Signature-256": "not base64!"})


def test_the_timestamp_must_be_close(post):
    assert post(age_seconds=100) is None
    assert "too far off" in post(age_seconds=160)
    assert "too far off" in post(age_seconds=-160)
    assert "unreadable" in post(timestamp=None)
    assert "unreadable" in post(timestamp="2026-01-01T00:00:00")


def test_certificates_are_cached_up_to_a_bound(post, fetched):
    assert post() is None
    assert post() is None
    assert len(fetched) == 1
    for number in range(verify.CACHED_CHAINS):
        post(url=f"{CHAIN_URL}{number}")
    post()
    assert fetched.count(CHAIN_URL) == 2


def test_a_cached_certificate_still_expires(post, monkeypatch):
    short_lived = CertifiedKey(
        "echo-api.amazon.com", ALEXA.issuer, valid=(-DAY, timedelta(hours=1))
    )
    assert post(short_lived) is None

    later = datetime.now(UTC) + timedelta(hours=2)
    later_clock = SimpleNamespace(now=lambda _: later, fromisoformat=datetime.fromisoformat)
    monkeypatch.setattr(verify, "datetime", later_clock)
    assert "expired" in post(short_lived, timestamp=later.isoformat())
    assert post(timestamp=later.isoformat()) is None


def test_the_download_has_limits_and_follows_no_redirect(monkeypatch):
    def trickle():
        for _ in range(100):
            time.sleep(0.05)
            yield b"x"

    files = {
        "/chain": ALEXA.chain,
        "/moved": redirect("/chain"),
        "/huge": bytes(verify.MAX_CHAIN_BYTES + 1),
        "/slow": Response(trickle()),
    }
    with serving(files) as url:
        assert verify.download(f"{url}/chain") == ALEXA.chain
        monkeypatch.setattr(verify, "FETCH_SECONDS", 0.5)
        for path in ("/moved", "/huge", "/slow", "/missing"):
            with pytest.raises(BadRequestError):
                verify.download(url + path)


def test_amazons_root_is_among_the_public_ones():
    subjects = [root.subject.rfc4514_string() for root in verify.public_roots()]
    assert any("Amazon Root CA 1" in subject for subject in subjects)


def test_a_skill_disabled_event_may_be_an_hour_old(post):
    assert post(age_seconds=3000, type=SKILL_DISABLED) is None
    assert "too far off" in post(age_seconds=3700, type=SKILL_DISABLED)
    assert "too far off" in post(age_seconds=-160, type=SKILL_DISABLED)
