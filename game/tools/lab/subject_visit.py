"""The lab's part in cutting a subject out: it says why whole frames show, offers the model and opens the chooser."""

from game.clips.subject.choice import SubjectChoice
from game.textures.shortfalls import shortfall_text, warn_of_shortfall
from game.tools.lab.chooser.scene import ChooserScene
from game.tools.lab.session import Session
from game.ui.model_offer import offer_subject_model


class SubjectVisit:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._told: object = None

    @property
    def possible(self) -> bool:
        return self._session.source.path is not None and self._session.source.sheet is None

    def begin(self) -> None:
        session, source = self._session, self._session.source
        if source.path and self.possible:
            source.pause()  # the chooser needs the processor
            clip = (source.path, session.feel.sheet)
            session.app.push(ChooserScene(session.app, clip, session.feel.subject, self._keep))

    def update(self) -> None:
        session, source = self._session, self._session.source
        shortfall = source.texture.shortfall if source.texture else ""
        state = (source, source.lacks_model, shortfall)
        if source.opening.running or session.ui.modal or state == self._told:
            return
        self._told = state
        if source.texture:
            warn_of_shortfall(source.texture)
        if not session.app.exact and (source.lacks_model or shortfall == "no_model"):
            offer_subject_model(session.ui, session.scene.jobs, source.reopen, self._explain)
        else:
            self._explain()

    def _explain(self) -> None:
        texture = self._session.texture
        if texture and texture.shortfall:
            self._session.app.notify(shortfall_text(texture), 8)

    def _keep(self, choice: SubjectChoice) -> None:
        """Saved at once, since the chooser has shown that it works."""
        self._session.change(cutout="subject", subject=choice)
        self._session.source.reopen()
        self._session.save()
