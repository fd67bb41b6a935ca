"""The catalogues are whole, and an exercise is the same problem in every language."""

import json
import re
from pathlib import Path

import polib
import pytest

import mbtlab as mbt
from mbtlab.cli import main
from mbtlab.core import messages
from mbtlab.core.korean import with_particles
from mbtlab.core.locales import LOCALE
from mbtlab.course.answers import Answers
from mbtlab.course.checking import check
from mbtlab.course.library import Library
from mbtlab.course.systems import system_named
from mbtlab.course.translating.catalogue import NAME, OPTION, Catalogue
from mbtlab.course.translating.python_code import translated_code

OTHERS = messages.languages()[1:]
UNITS = [*Library().names(), *Library().lessons()]


def places(text):
    """Those of a message, those of a homework variant, and where links lead."""
    return set(re.findall(r"\{[\w!:,.]+\}|%\(\w+\)\w|\]\([^)]*\)", text))


@pytest.mark.parametrize(
    ("written", "fitted"),
    [
        ("대기은(는) 충전중은(는)", "대기는 충전중은"),
        ("`종료`(으)로 `정산`(으)로 `실행할 일`(으)로", "`종료`로 `정산`으로 `실행할 일`로"),
        ("T7과(와) T2이(가) T10을(를)", "T7과 T2가 T10을"),
        ("<code>Idle</code>은(는) Error이(가) Charging을(를) M이(가)", "<code>Idle</code>은 Error가 Charging을 M이"),
        ("“check()”은(는)", "“check()”은"),
        ("대기(이)라는 충전중(이)면", "대기라는 충전중이면"),
    ],
)
def test_particles_fit_the_name(written, fitted):
    assert with_particles(written) == fitted


@pytest.mark.parametrize("text", ["Idle --> 대기 : check out", "대기중 Idle2", "check 결제", "Yes", "주문 out"])
def test_swapping_twice_gives_the_text_back(text):
    catalogue = Catalogue({}, {"Idle": "대기", "check out": "주문", "out": "결제"}, {"Yes": "예"})
    assert catalogue.swapped(catalogue.swapped(text)) == text
    assert catalogue.swapped("Idle --> Idle2 : check out") == "대기 --> Idle2 : 주문"


@pytest.mark.parametrize(
    ("english", "korean"),
    [
        ('mbt.changed(cart, add="A --> B : add")', 'mbt.changed(cart, add="A --> B : 담기")'),
        ("mbt.changed(t.decide(add=1), add=f(add=2))", "mbt.changed(t.decide(담기=1), add=f(담기=2))"),
        ('mbt.f(x.answer("add", 1), add=2)', 'mbt.f(x.answer("add", 1), add=2)'),
        ("class A:\n    def add(self): ...\n\nadd = 1", "class A:\n    def 담기(self): ...\n\nadd = 1"),
    ],
)
def test_in_python_only_the_models_names_are_swapped(english, korean):
    catalogue = Catalogue({}, {"add": "담기"}, {})
    assert translated_code(english, catalogue) == korean
    assert translated_code(korean, catalogue) == english


def test_a_system_has_korean_names_only_under_its_korean_name(monkeypatch):
    monkeypatch.setenv(messages.VARIABLE, "ko")
    locker = system_named("보관함")()
    locker.넣기()
    locker.코드입력(일치=True, 보관일수=3)
    assert (locker.state, locker.요금) == ("결제대기", 3)
    assert system_named("locker")().state == "Empty"


@pytest.mark.slow
@pytest.mark.parametrize("language", OTHERS)
def test_no_translation_is_missing_or_stale_and_all_keep_their_places(language):
    from mbtlab.course.translating.extracting import updated, wanted

    folder = LOCALE / language
    needed = wanted()
    wrong = [
        f"{path.name} is not needed"
        for path in folder.glob("*/*.po")
        if path.relative_to(folder).as_posix() not in needed
    ]
    for name, texts in needed.items():
        fresh = updated(folder / name, texts, language)
        stored = polib.pofile(str(folder / name)) if (folder / name).is_file() else []
        kept = {(entry.msgctxt, entry.msgid) for entry in fresh}
        wrong += [f"{name}: stale: {entry.msgid[:60]}" for entry in stored if (entry.msgctxt, entry.msgid) not in kept]
        for entry in fresh:
            if not entry.translated():
                wrong.append(f"{name}: missing: {entry.msgid[:60]}")
            for text in filter(None, [entry.msgstr, *entry.msgstr_plural.values()]):
                if places(text) != places(entry.msgid_plural or entry.msgid):
                    wrong.append(f"{name}: other places: {entry.msgid[:60]}")
        # Each can be turned back into English only if no two have the same translation.
        for context in (NAME, OPTION):
            theirs = [entry.msgstr for entry in fresh.translated_entries() if entry.msgctxt == context]
            wrong += [f"{name}: twice: {text}" for text in set(theirs) if theirs.count(text) > 1]
    assert not wrong, "\n".join([f"Run `python -m mbtlab.course.translating {language}`, and translate:", *wrong[:40]])


def marks(name, stored):
    """For answers as a file holds them."""
    result = check(Library().load(name, "anybody"), Answers.of({"exercise": name, "answers": stored}).parts)
    return {part: (verdict.passed, verdict.score) for part, verdict in result.parts.items()}


@pytest.mark.slow
@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("name", UNITS)
def test_right_and_wrong_answers_get_the_same_marks_in_every_language(name, language, monkeypatch):
    parts = Library().load(name, "anybody").parts
    right = {key: part.solution for key, part in parts.items()}
    wrong = {key: part.spec.get("slip", part.spec.get("start", part.spec.get("model"))) for key, part in parts.items()}
    in_english = [marks(name, stored) for stored in (right, wrong)]
    monkeypatch.setenv(messages.VARIABLE, language)
    assert [marks(name, stored) for stored in (right, wrong)] == in_english
    stored = {"format": 1, "exercise": name, "answers": right}
    assert Answers.of(stored).to_data() == stored


@pytest.mark.slow
def test_a_course_folder_remembers_its_language_and_keeps_the_learners_work(tmp_path, monkeypatch):
    def cells():
        return ["".join(cell["source"]) for cell in json.loads(lesson.read_bytes())["cells"]]

    def lab(*words):
        monkeypatch.setenv(messages.VARIABLE, "")
        assert main(["lab", str(tmp_path), "--copy-only", *words]) == 0

    lesson = tmp_path / "notebooks/01-state-machines.ipynb"
    lab()
    notebook = json.loads(lesson.read_bytes())
    notebook["cells"].append({"cell_type": "markdown", "id": "own", "metadata": {}, "source": ["My own note"]})
    lesson.write_text(json.dumps(notebook), encoding="utf-8")
    in_english = cells()

    lab("--lang", "ko")
    lab()
    assert re.search("[가-힣]", cells()[0])
    assert cells()[-1] == "My own note"
    lab("--lang", "en")
    assert cells() == in_english
    assert not list(tmp_path.rglob("*.new-*"))


@pytest.mark.slow
def test_a_korean_answer_is_stored_under_the_english_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(messages.VARIABLE, "ko")
    mbt.exercise("ev-charger").answer("forbidden", {"state": "대기", "event": "인증성공"})
    (stored,) = Path().rglob("ev-charger.yaml")
    assert "state: Idle" in stored.read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_capstones_author_understands_the_worked_solutions_korean_questions(monkeypatch):
    from mbtlab.course.kinds.interview import reply

    monkeypatch.setenv(messages.VARIABLE, "ko")
    part = Library().load("capstone", "anybody").parts["questions"]
    assert reply(part, "보관함이 차단된 동안에도 택배가 만료될 수 있나요?")["gap"] == "기한이 끝날 수 있는 상태"
    for question in (
        "보관일수가 7이면 요금은 얼마인가요?",
        "차단됨에서 코드입력을 받나요?",
        "결제대기에서 취소하면 어디로 가나요?",
    ):
        assert "question" in reply(part, question), question
