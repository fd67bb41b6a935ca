"""Korean particles, whose form depends on whether the word before them ends in a consonant.

A translation writes both forms, as in `{state}은(는)`, and the one that fits is kept: 대기는, 충전중은.
"""

import re

_FORMS = {
    "은(는)": ("은", "는"),
    "이(가)": ("이", "가"),
    "을(를)": ("을", "를"),
    "과(와)": ("과", "와"),
    "(으)로": ("으로", "로"),
    "(이)": ("이", ""),  # as in (이)라는, (이)면 and (이)나
}
# A word, whatever closes a quotation or a tag after it, and then a particle.
_PARTICLE = re.compile(
    rf"(?P<word>\w+)(?P<closing>(?:[`'\"’”*)\]}}]|\(\)|</\w+>|&#3[49];)*)(?P<forms>{'|'.join(map(re.escape, _FORMS))})"
)
_DIGITS = "영일이삼사오육칠팔구"
_LETTERS = {"l": "엘", "m": "엠", "n": "엔", "r": "알"}
# English words that Korean ends with a consonant: 콜, 아이들, 아이템, 오픈, 머신, 차징, 북, 스톱, 리셋.
_ENDS_IN_L = re.compile(r"(l|le)$")
_ENDS_IN_ANOTHER = re.compile(r"(m|n|ng|me|ne|ck|ook|(?<![aeiou])[aeiou][ptk])$")
_FINALS = 28
"""Unicode has so many syllables for each start and vowel, of which the first has no final consonant."""
_RIEUL = 8


def with_particles(sentence: str) -> str:
    """After a sign, such as `>`, nobody can tell how it is read, and both forms stay."""
    return _PARTICLE.sub(_fitted, sentence)


def _fitted(match: re.Match[str]) -> str:
    final = (ord(_last_syllable(match["word"])) - ord("가")) % _FINALS
    after_consonant, after_vowel = _FORMS[match["forms"]]
    is_like_vowel = final == 0 or (final == _RIEUL and match["forms"] == "(으)로")
    return match["word"] + match["closing"] + (after_vowel if is_like_vowel else after_consonant)


def _last_syllable(word: str) -> str:
    """A syllable that ends as the word does when it is read aloud. For English, that is a guess from the spelling."""
    last = word[-1]
    if "가" <= last <= "힣":
        return last
    if last in "0123456789":
        return _DIGITS[int(last)]  # 10, 100 and 1,000 end in a consonant, as 영 does
    spelt = word.rpartition("_")[2]
    if len(spelt) == 1 or spelt.isupper():
        return _LETTERS.get(last.lower(), "이")
    if _ENDS_IN_L.search(spelt.lower()):
        return "일"
    return "인" if _ENDS_IN_ANOTHER.search(spelt.lower()) else "이"
