"""The example for an OpenAI-compatible endpoint, through the real client, against a mock on 127.0.0.1."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from seatview_baselines import evaluate, text_policy
from tests.baselines.outside.models import first

pytest.importorskip("openai")
from examples import openai_agent

GAME = "leduc_poker"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        with server.lock:
            server.requests.append((self.path, request["model"]))
            trouble = server.troubles.pop(0) if server.troubles else None
        if trouble == "hang":
            server.closing.wait()
        if trouble in ("hang", "drop"):
            return
        message = {"role": "assistant", "content": first(request["messages"][0]["content"])}
        message |= {"content": None} if trouble == "empty" else {}
        status = trouble if isinstance(trouble, int) else 200
        answer = {"choices": [{"index": 0, "message": message}]} if status == 200 else {"error": "Not now."}
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.troubles = [], []
        server.lock, server.closing = threading.Lock(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_errors_and_slow_replies_that_pass_change_no_result(endpoint):
    endpoint.troubles = [500, 429, "hang", "drop", 503, "empty"]
    policy = openai_agent.policy("mock", endpoint.url, attempts=8, patience=2)
    result, smooth = (
        evaluate(GAME, each, "random", 6, concurrency=4) for each in (policy, text_policy(first))
    )
    assert (result.points_ci, result.invalid_replies, result.forfeits) == (smooth.points_ci, 1, 0)
    assert len(endpoint.requests) >= smooth.conduct["policy"].replies + 6
    assert set(endpoint.requests) == {("/v1/chat/completions", "mock")}


def test_the_script_counts_what_does_not_pass_and_resumes(endpoint, tmp_path, capsys):
    endpoint.troubles = [400, "hang"]
    words = f"mock --base-url {endpoint.url} --game {GAME} --deals 3 --timeout 3 --concurrency 2".split()
    openai_agent.main([*words, "--out", str(tmp_path)])
    assert "mock forfeited 2 games: 1 timeout, 1 error." in capsys.readouterr().out
    endpoint.requests.clear()
    openai_agent.main([*words, "--out", str(tmp_path)])
    assert "mock forfeited 1 game: 1 timeout." in capsys.readouterr().out
    assert 1 <= len(endpoint.requests) <= 4  # those of the one game that the endpoint refused
