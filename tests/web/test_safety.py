import httpx
import psutil
import pytest

from lorimer.web.safety import MAX_BODY_BYTES
from tests.support.browser import Server

OFF = {"names": ["push_guard"], "on": False}


@pytest.fixture
def server(box):
    box.init("claude-code")
    with Server(box) as running:
        yield running


def test_every_route_needs_the_token_and_is_described(server):
    described = server.api.get("/openapi.json").json()["paths"]
    assert {"/api/scoring", "/api/flags", "/api/events"} <= set(described)
    with httpx.Client(base_url=server.origin, trust_env=False) as stranger:
        for path, methods in (described | {"/static/app.js": ["get"], "/openapi.json": ["get"]}).items():
            for method in methods:
                response = stranger.request(
                    method, path, params={"token": "wrong"}, headers={"Authorization": "Bearer"}
                )
                assert (
                    response.status_code == 401 and "default-src 'none'" in response.headers["content-security-policy"]
                )


def test_the_cookie_works_only_from_the_apps_own_pages(server):
    with httpx.Client(base_url=server.origin, trust_env=False) as browser:
        response = browser.get(f"/activity?rule=x&token={server.token}")
        assert (
            response.headers["location"] == "/activity?rule=x" and "httponly" in response.headers["set-cookie"].lower()
        )
        assert browser.get("/api/flags").status_code == 200
        for headers in ({}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}):
            assert browser.post("/api/flags", json=OFF, headers=headers).status_code == 403
        assert browser.get("/api/flags", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
        assert browser.post("/api/flags", json=OFF, headers={"Origin": server.origin}).status_code == 200
    assert server.api.get("/", headers={"Host": f"rebound.example:{server.port}"}).status_code == 403
    listening = [c.laddr.ip for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


def test_bad_requests_get_clear_refusals(server):
    assert server.api.post("/api/flags", content=iter([b" " * (MAX_BODY_BYTES + 1)])).status_code == 413
    assert server.api.get("/static/%2e%2e/app.py").status_code == 404
    assert "outside" in server.api.get("/api/rules", params={"path": "../x"}).json()["error"]["message"]
    assert "unknown flag" in server.api.post("/api/flags", json=OFF | {"names": ["nope"]}).json()["error"]["message"]
    assert server.api.get("/api/events", params={"text": "'; --", "rule": "%"}).json()["events"] == []


def test_a_broken_source_is_a_message_on_the_page(box, server):
    box.write({".lorimer/rules/bad.md": "---\nload: never\n---\n"})
    response = server.api.get("/rules")
    assert response.status_code == 200 and ".lorimer/rules/bad.md:2" in response.text
