"""Offers a model, and downloads it on one click. Nothing is downloaded unasked."""

from collections.abc import Callable

from game.core.jobs import Job, Jobs
from game.ui.containers import Panel, Row
from game.ui.dialogs import Card
from game.ui.root import Ui
from game.ui.widget import Live, read
from game.ui.widgets import Button, JobProgress, Label
from inference.subject.weights import SIZE_TEXT, download_weights
from inference.support.errors import InputError

_QUESTION = "Cut the subject out, so that it can be steered?"
_ABOUT = (
    "That needs Meta's SAM 2.1 model, downloaded once from Hugging Face. It runs on this computer, and no picture "
    "is sent. 'gazeling models subject' fetches it too."
)


class ModelOffer(Panel):
    """The two buttons, under the download's progress or its failure. One of the two answers is called, once."""

    def __init__(
        self,
        jobs: Jobs,
        download: Callable[..., object],
        size_text: str,
        on_ready: Callable[[], object],
        on_declined: Callable[[], object],
        decline_text: Live[str] = "Not now",
    ) -> None:
        def start() -> None:
            self._problem = ""
            self.job = jobs.start(download, lambda _: on_ready(), self._fail)

        self.job, self._problem, self._on_declined = Job(), "", on_declined
        self.buttons = [
            Button(lambda: "Cancel" if self.job.running else read(decline_text), self.decline, size=17),
            Button(
                f"Download ({size_text})", start, primary=True, size=17, enabled=lambda: not self.job.running
            ),
        ]
        problem = Label(lambda: self._problem, 14, "bad").shown_if(lambda: self._problem)
        progress = JobProgress(lambda: self.job, "Downloading")
        super().__init__(progress, problem, Row(*self.buttons, gap=14), plain=True, gap=14)

    def decline(self) -> None:
        self.job.cancel()
        self._on_declined()

    def _fail(self, error: InputError) -> None:
        self._problem = str(error)


def offer_subject_model(
    ui: Ui, jobs: Jobs, on_ready: Callable[[], object], on_declined: Callable[[], object]
) -> None:
    """In a dialog, the model that cuts a subject out of video."""

    def answer(then: Callable[[], object]) -> None:
        if ui.dialog is card:
            ui.dialog = None
        then()

    offer = ModelOffer(
        jobs, download_weights, SIZE_TEXT, lambda: answer(on_ready), lambda: answer(on_declined)
    )
    card = ui.dialog = Card(ui, _QUESTION, Label(_ABOUT, 15), offer, focus=offer.buttons[0])
    card.on_escape = offer.decline
