"""What a room refuses, and what it keeps to itself."""

import asyncio
import io
import ipaddress
import json
import re
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from mbtlab.course.answers import Answers, Learner
from mbtlab.course.library import Library
from mbtlab.room import judges, judging, limits
from tests.room.classroom import CHARGER, Classroom, answer_file, eventually, work_or_hang

pytestmark = pytest.mark.slow
SOLUTION = Library().files(CHARGER).solution
RIGHT = SOLUTION["answers"]
WRONG_CELL = {"forbidden": {"state": "Paused", "event": "stop"}}


@pytest.fixture(scope="module")
def room(released, tmp_path_factory):
    with Classroom(tmp_path_factory.mktemp("guards") / "room", "--from", released, "--no-site") as room:
        yield room


def check(link, part, parts):
    return link.send("check", {"part": part, "text": answer_file(parts)["text"]})


def test_it_listens_on_loopback_alone(room):
    listening = [one.laddr.ip for one in psutil.Process(room.process.pid).net_connections() if one.status == "LISTEN"]
    assert listening and all(ipaddress.ip_address(ip).is_loopback for ip in listening)
    assert "--host" in room.said


def test_the_instructors_page_needs_its_own_token(room):
    learner = room.join("Token Tess")
    projector = re.search(r"projector#(\w+)", room.view())[1]
    for token in ("", "None", room.code, learner.token, projector, room.token[:-1]):
        assert room.request("instructor/view", token=token)[0] == 401
        assert room.request("instructor/solution", {"unit": CHARGER, "part": "repair", "on": True}, token)[0] == 401
    assert room.request("projector/view", token=learner.token)[0] == 401
    for page in ("", "instructor", "projector", "board"):
        status, html = room.request(page, token="")
        assert status == 200 and not any(secret in html for secret in (room.token, projector, room.code, "Tess"))
    assert room.token not in room.projector() and "Tess" not in room.projector()


def test_no_learner_reads_or_replaces_the_work_of_another(room):
    ann, eve = room.join("Ann Lee"), room.join("Eve")
    assert ann.send("file", answer_file({"repair": "Secret --> Work : go"}, id="s1")).status == 200
    before = room.file_of("Ann-Lee").read_bytes()

    forged = answer_file({"repair": "A --> B : e"}, learner="Ann Lee", id="S1")
    folder = room.file_of("Ann-Lee").parents[2].name
    assert eve.send("file", forged | {"path": f"../{folder}/exercises/answers/{CHARGER}.yaml"}).status == 200
    assert room.file_of("Ann-Lee").read_bytes() == before
    assert Answers.load(room.file_of("Eve")).learner == Learner("Eve", "")
    assert Answers.load(room.file_of("Ann-Lee")).learner == Learner("Ann Lee", "s1")

    assert b"Secret" in ann.send("work").content
    assert b"Secret" not in eve.send("work").content + eve.send("view").content
    for path in (f"{folder}/exercises/answers/{CHARGER}.yaml", "static/../room.py", ".room/settings.json"):
        assert room.request(path, token=eve.token)[0] in (403, 404)
    for name in ("Ann Lee", "lee,  ANN", "Ann\u200b Lee"):
        assert room.stranger().send("join", {"code": room.code, "name": name}).status == 409
    for action, data in (("file", forged), ("work", None), ("release", None), ("view", None)):
        assert room.stranger().send(action, data).status == 401


def test_no_solution_is_given_until_it_is_opened(room):
    learner = room.join("Sol")
    archive = zipfile.ZipFile(io.BytesIO(learner.send("release").content))
    assert f"exercises/{CHARGER}.yaml" in archive.namelist()
    for name in archive.namelist():
        assert "solution" not in name and b"one repair of many" not in archive.read(name)
        assert str(room.folder.parents[1]).encode() not in archive.read(name)
    assert b"T13" not in learner.send("view").content

    room.do("solution", unit=CHARGER, part="repair", on=True)
    eventually(lambda: time.sleep(0.2) or b"T13" in learner.send("view").content)
    assert b"An approval that arrives" not in learner.send("view").content  # another part's
    room.do("solution", unit=CHARGER, part="repair", on=False)
    assert b"T13" not in learner.send("view").content


def test_hidden_checks_give_feedback_only_by_the_instructors_choice(room):
    learner = room.join("Fee")
    learner.send("file", answer_file(WRONG_CELL))
    eventually(lambda: 'class="wrong' in room.row("Fee"))
    assert check(learner, "forbidden", WRONG_CELL).data == {"judged": False}
    assert b"wrong" not in learner.send("view").content and 'span class="wrong' not in room.projector()

    room.do("switch", name="gives_feedback", on=True)
    assert "needs behaviour" in str(check(learner, "forbidden", WRONG_CELL).data)
    missed = check(learner, "defects", {"defects": RIGHT["defects"][:1]})
    assert missed.data["judged"] and b"Settled can never be left" not in missed.content
    room.do("switch", name="gives_feedback", on=False)


def test_a_verdict_that_a_page_sends_counts_for_nothing(room):
    learner = room.join("Vera")
    learner.send("file", answer_file(WRONG_CELL, passed=True, score=12) | {"passed": True})
    eventually(lambda: 'class="wrong' in room.row("Vera"))
    assert "passed" not in room.file_of("Vera").read_text("utf-8")


def test_no_learners_code_is_run(room, tmp_path):
    learner, trace = room.join("Cody"), tmp_path / "ran"
    tagged = f"exercise: {CHARGER}\nanswers: !!python/object/apply:os.mkdir ['{trace}']"
    assert learner.send("file", answer_file({}) | {"text": tagged}).status == 400
    code = f"__import__('os').mkdir('{trace}')"
    learner.send("file", answer_file({"repair": f"Idle --> Error : e [{code}] / {code}"}))
    eventually(lambda: 'class="wrong' in room.row("Cody"))
    assert not trace.exists()


def test_names_and_answers_stay_text(room):
    markup = '"><script>x</script>{{7*7}}'
    learner = room.join(f"../\u202e{markup}")
    learner.send("file", answer_file({"defects": [{"type": "trap", "element": markup, markup: markup}]}))
    room.do("ask", question=markup, options="")
    number = int(re.search(r"question (\d+)", learner.send("view").content.decode())[1])
    assert learner.send("vote", {"number": number, "answer": markup}).status == 200
    room.do("switch", name="shows_spread", on=True)
    desk = eventually(lambda: html if "<table style" in (html := room.view("defects")) or "Drawing" not in html else "")
    for html in (desk, room.projector(), learner.send("view").content.decode()):
        assert "&lt;script&gt;x" in html and "{{7*7}}" in html and "<script" not in html and "\u202e" not in html
    assert room.file_of("script-x-script-7-7").is_file()
    room.do("ask", question="")


def test_sizes_are_limited(room):
    learner = room.join("Big")
    assert learner.send("file", answer_file({"repair": "x" * limits.FILE_BYTES})).status == 413
    assert learner.send("file", answer_file({"repair": "x" * limits.REQUEST_BYTES})).status in (0, 400)
    assert room.stranger().send("join", {"code": room.code, "name": "n" * 61}).status == 400
    assert list(room.folder.glob("*-Big/**/*.yaml")) == []


def test_rates_are_limited_for_each_learner_alone(room):
    hasty, calm = room.join("Hasty"), room.join("Calm")
    eventually(lambda: 429 in [hasty.send("file", answer_file({"repair": "x" * 20_000})).status for _ in range(5)])
    assert calm.send("file", answer_file(WRONG_CELL)).status == 200
    eventually(lambda: hasty.send("seat").status == 200)


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", b"[1]", b"null", b"{}", b"[" * 50_000, b'{"path": 1, "text": [], "device": {}, "answers": 1}'],
    ids=range(7),
)
def test_a_malformed_request_is_refused_with_a_reason(room, body, request):
    learner = room.join(f"Mal {request.node.callspec.id}")
    for action in ("check", "file", "vote", "join"):
        status, reply = room.request(f"room/{action}", body, learner.token)
        assert status in (400, 429) and json.loads(reply)["problem"]


def test_slow_answers_hold_up_nobody_else_and_are_stopped(monkeypatch):
    monkeypatch.setattr(judging, "work", work_or_hang)
    monkeypatch.setattr(judges, "QUICK_SECONDS", 1.0)
    monkeypatch.setattr(judges, "SLOW_SECONDS", 1.0)
    ended = []

    async def lesson():
        bench = judges.Judges(Library().courses)

        async def give(owner, answer):
            outcome = await bench.outcome(owner, judging.Job("judge", CHARGER, "", "forbidden", answer))
            ended.append((owner, outcome))

        # One learner sends more of them than there are processes, ahead of the other's answer.
        slow = [asyncio.create_task(give("slow", f"hang {number}")) for number in range(8)]
        await asyncio.gather(slow[0], asyncio.create_task(give("quick", repr(RIGHT))))
        for task in slow:
            task.cancel()
        bench.stop()

    with ThreadPoolExecutor(1) as thread:  # Playwright may have this thread's event loop
        thread.submit(asyncio.run, lesson()).result()
    outcomes = dict(ended)
    assert len(ended) <= 3 and outcomes["quick"].passed
    assert outcomes["slow"].problem == "Checking this answer took more than 1 s and was stopped."


def test_the_join_code_cannot_be_guessed_by_trying(released, tmp_path):
    with Classroom(tmp_path / "room", "--from", released, "--no-site") as room:
        learner = room.join("Early")
        guesses = [room.stranger().send("join", {"code": f"AAAA-{n:04}", "name": "G"}).status for n in range(30)]
        assert set(guesses) == {403, 429} and guesses.count(403) < 25
        assert room.stranger().send("join", {"code": room.code, "name": "G"}).status == 429
        assert learner.send("file", answer_file(WRONG_CELL)).status == 200
        assert re.fullmatch(r"\w{4}-\w{4}", room.code)
