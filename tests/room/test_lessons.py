"""A room at work, without a browser."""

import asyncio
import json
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

import mbtlab as mbt
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.course.answers import AnswerFile, Answers, Learner
from mbtlab.course.library import Library
from mbtlab.course.records import read_json
from mbtlab.course.room_link import Link
from mbtlab.room import joining, judging, limits, opening, overview
from mbtlab.room.room import Room
from tests.room.classroom import CHARGER, LESSON, Classroom, answer_file, eventually

pytestmark = pytest.mark.slow
RIGHT = Library().files(CHARGER).solution["answers"]


@pytest.fixture(scope="module")
def room(released, tmp_path_factory):
    with Classroom(tmp_path_factory.mktemp("class") / "우리 반", "--from", released, "--no-site", "--feedback") as room:
        yield room


def held(room, name):
    return Answers.load(room.file_of(name))


def test_a_learner_of_mbtlab_lab_joins_gets_the_course_and_outlasts_a_restart(room, cli, tmp_path, monkeypatch):
    course = tmp_path / "내 강의"
    words = ["lab", course, "--copy-only", "--join", f"127.0.0.1:{room.port}"]
    assert "not the join code" in cli(*words, "--code", "wrong", "--name", "Lab")[2]
    status, _, said = cli(*words, "--code", room.code, "--name", "Lab")
    assert status == 0 and "Your instructor will see" in said and not (course / "solutions").exists()

    monkeypatch.chdir(course / "exercises")
    notes = []
    link = Link(room.url, read_json(course / joining.SEAT)[room.url])
    with joining.sending(course, link, notes.append):
        form = mbt.exercise(CHARGER)
        form.answer("forbidden", {"state": "Paused", "event": "stop"})
        for _ in range(3):
            form.parts["forbidden"].marking.act("check")
        assert "needs behaviour" in form.parts["forbidden"].marking.frame["html"]
        eventually(lambda: "Not right after 3 checks" in room.view())
        room.kill()
        form.answer("forbidden", RIGHT["forbidden"])
        form.parts["forbidden"].marking.act("check")
        assert "Saved, not marked here" in form.parts["forbidden"].marking.frame["html"]
        eventually(lambda: notes)
        room.start()
        eventually(lambda: 'class="right' in room.row("Lab"))
    assert notes[-1] == "The room is back." and "Not right after" not in room.view()

    # What is saved outside the room arrives on joining again, which needs no code.
    AnswerFile(CHARGER, course / "exercises" / "answers").change("repair", lambda _: RIGHT["repair"])
    assert cli(*words)[0] == 0
    assert held(room, "Lab").parts == {"forbidden": RIGHT["forbidden"], "repair": RIGHT["repair"]}


def test_a_return_code_works_once_and_an_old_browser_undoes_nothing(room):
    old = room.join("Rae")
    stale = answer_file({"repair": "Old --> B : e", "forbidden": RIGHT["forbidden"]})
    old.send("file", stale)
    room.do("readmit", seat=room.file_of("Rae").parents[2].name)
    code = re.search(r'class="code">(.*?)<', room.row("Rae"))[1]
    new = room.stranger()
    assert new.send("join", {"code": code, "name": "anything"}).data == {"name": "Rae"}
    assert room.stranger().send("join", {"code": code, "name": "Rae"}).status == 403

    new.send("file", answer_file({"repair": "New --> B : e"}) | {"device": "tablet"})
    old.send("file", stale)
    old.send("file", stale)
    assert held(room, "Rae").parts == {"repair": "New --> B : e", "forbidden": RIGHT["forbidden"]}
    assert held(room, "Rae").others == {"replaced": [{"repair": "Old --> B : e"}]}


def test_an_answer_is_stored_just_as_it_was_given(room):
    texts = ["007", "no", "“열림”", "a \n\tb\n\n", " 😀: #", "", "1.50", "~", "x\u2028y\x85"]
    parts = {"defects": [{"why": text} for text in texts], "forbidden": {1: True, "1.5": 1.5}}
    assert room.join("Odd").send("file", answer_file(parts)).status == 200
    assert held(room, "Odd").parts == Answers.of(read_yaml(Source(answer_file(parts)["text"]))).parts


def test_a_clock_that_is_put_back_loses_no_answer(room):
    learner = room.join("Tick")
    learner.send("file", answer_file({"repair": "first"}, saved="2099-01-01"))
    learner.send("file", answer_file({"repair": "second"}))
    assert held(room, "Tick").parts == {"repair": "second"}


def test_a_file_that_cannot_be_written_is_not_confirmed(room):
    learner = room.join("Locked")
    learner.send("file", answer_file({"repair": "first"}))
    path = room.file_of("Locked")
    path.unlink()
    path.mkdir()
    second = answer_file({"repair": "second"})
    reply = learner.send("file", second)
    assert reply.status == 503 and room.folder.name not in reply.data["problem"]
    path.rmdir()
    assert learner.send("file", second).status == 200 and held(room, "Locked").parts == {"repair": "second"}


def test_the_commonest_mistake_comes_first(room):
    for number, event in enumerate(["unplug", "stop", "stop", "stop"]):
        room.join(f"Err {number}").send("file", answer_file({"forbidden": {"state": "Paused", "event": event}}))
    eventually(lambda: not any("waiting" in room.row(f"Err {number}") for number in range(4)))
    first = room.view("forbidden").split("<article>")[1]
    assert "3 learners" in first and "must be able to stop" in first and "Err 1, Err 2, Err 3" in first


def test_a_question_counts_each_learners_last_answer_until_it_is_closed(room):
    learners = [room.join(f"Voter {number}") for number in range(3)]
    room.do("ask", question="Which?", options="A\n\nB\nA")
    for learner, answer in zip([*learners, learners[0]], "AABB", strict=True):
        assert learner.send("vote", {"number": 1, "answer": answer}).status == 200
    assert learners[0].send("vote", {"number": 1, "answer": "C"}).status == 400
    assert "spread" not in room.projector()
    room.do("switch", name="shows_spread", on=True)
    assert learners[0].send("vote", {"number": 1, "answer": "A"}).status == 409
    assert re.findall(r"<td>(\w)</td>.*?</span> (\d)", room.projector()) == [("A", "1"), ("B", "2")]


def test_asking_for_help_and_a_shut_door(room):
    learner = room.join("Hand")
    learner.send("help", {"on": True})
    assert "Asks for help" in room.view()
    room.do("helped", seat=re.search(r'data-key="(.*?)"', room.row("Hand"))[1])
    assert "Asks for help" not in room.view()
    room.do("switch", name="takes_newcomers", on=False)
    assert room.stranger().send("join", {"code": room.code, "name": "Late"}).status == 403
    assert learner.send("seat").status == 200
    room.do("switch", name="takes_newcomers", on=True)


def test_a_lessons_steps_are_judged_and_their_clicks_counted(room):
    learner = room.join("Step")
    steps = Library().files(LESSON).solution["answers"]
    learner.send("file", answer_file(steps, LESSON))
    clicks = {"parts": {next(iter(steps)): {"hints": 2, "checks": "many"}, "unknown": 1}}
    learner.send("file", {"path": f"answers/.{LESSON}.clicks.json", "text": json.dumps(clicks), "device": ""})
    eventually(lambda: room.row("Step").count('class="right') == len(steps))
    assert "<td>2</td>" in room.row("Step")


@pytest.mark.parametrize("name", [*Library().names(), LESSON])
def test_each_kind_of_answer_can_be_judged_and_shown(name):
    parts = Library().load(name).parts
    right = {key: part.solution for key, part in parts.items()}
    for part in parts.values():
        if part.solution is not None:
            job = judging.Job("explain", name, "", part.name, judging.answers_for(part, right))
            outcome = judging.work(Library().courses, job)
            assert outcome.passed is (None if part.by_hand else True) and (outcome.answer or outcome.picture), part.name


def test_the_address_for_a_class_is_that_of_a_running_network(monkeypatch):
    networks = {
        "lo": "127.0.0.1",
        "docker": "172.17.0.1",
        "cable": "10.0.0.2",
        "none": "169.254.1.1",
        "wifi": "192.168.0.5",
    }
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in networks.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "cable") for name in networks}
    )
    assert opening._own_addresses() == ["192.168.0.5", "172.17.0.1"]


def test_homework_is_judged_and_graded_by_each_learners_variant(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("new", "hw", "--homework")[0] == 0
    (tmp_path / "class.csv").write_text("name,id\nAnn,s1\nBen,s2\n")
    assert cli("release", "out", "--only", "hw", "--roster", "class.csv")[0] == 0
    with Classroom(tmp_path / "room", "--from", "out", "--no-site") as room:
        for name, id in (Learner("Ann", "s1"), Learner("Ben", "s2")):
            right = {key: part.solution for key, part in Library(tmp_path).load("hw", id).parts.items()}
            room.join(name).send("file", answer_file(right, "hw", id=id))
        eventually(lambda: "waiting" not in room.row("Ann") + room.row("Ben"))
        assert 'class="right' in room.row("Ann") and "wrong" not in room.row("Ann") + room.row("Ben")
    book = cli("grade", "room", "-o", "marks", "--roster", "class.csv", "--format", "json")[1]
    assert [(one["id"], one["passed"]) for one in book["submissions"]] == [("s1", True), ("s2", True)]

    shutil.rmtree("solutions")
    assert "The solution of hw is not here" in cli("room", "room", "--from", "out", "--no-site", "--port", 0)[2]


def test_what_the_command_refuses(room, released, cli, tmp_path):
    options = ["--from", released, "--no-site", "--port"]
    assert "open in this folder already" in cli("room", room.folder, *options, 0)[2]
    assert "choose another --port" in cli("room", tmp_path / "new", *options, room.port)[2]
    (tmp_path / "thesis.docx").touch()
    assert "such as thesis.docx" in cli("room", tmp_path, *options, 0)[2]
    assert "This is not a release" in cli("room", tmp_path / "new", "--from", tmp_path, "--port", 0)[2]


def test_time_makes_a_learner_stuck_and_then_away_and_seats_run_out(released, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SEATS", 1)
    room = Room(tmp_path, released, Library())
    with ThreadPoolExecutor(1) as thread:  # Playwright may have this thread's event loop
        seat = thread.submit(asyncio.run, room.join(room.settings.code, "Ann", "a" * 32)).result()
        with pytest.raises(limits.Refused, match="takes nobody new"):
            thread.submit(asyncio.run, room.join(room.settings.code, "Ben", "b" * 32)).result()
    seat.move_to(CHARGER, "repair")
    assert overview.rows(room)[0].stuck == ""
    seat.arrived_at -= 9 * 60
    assert overview.rows(room)[0].stuck == "Not right after 9 minutes"
    seat.seen_at -= 2 * 60
    assert overview.rows(room)[0].is_away and not overview.rows(room)[0].stuck
