"""A conversation with the author of a requirement."""

from collections.abc import Callable
from typing import Any

from mbtlab.course.exercise import Part
from mbtlab.course.kinds.interview import questions, reply
from mbtlab.widgets.panel import Panel


class Interview(Panel):
    template = "parts/interview_panel.html"

    def __init__(self, part: Part, answer: Any, save: Callable[[Any], None]) -> None:
        self.part = part
        self.asked = questions(answer if isinstance(answer, str | list) else None)
        """The answer to the part is the list of questions. The replies follow from them."""
        self._save = save
        super().__init__()

    def context(self) -> dict[str, Any]:
        return {"talk": [(question, reply(self.part, question)) for question in self.asked]}

    def on_ask(self, question: str) -> None:
        """A question is shown, with its reply, only once it has been saved."""
        question = question.strip()
        if question:
            self._save([*self.asked, question])
            self.asked.append(question)
