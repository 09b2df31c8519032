"""The pond behind the menus and the booth's title, with koi that follow the pointer."""

from game.games.home.habitat import Habitat

_FOLLOWERS = 3


class LivingPond(Habitat):
    def update(self, dt_s: float) -> None:
        pointer = self._app.pointer
        self.call(self.koi[:_FOLLOWERS], complex(*self.view.to_field(pointer.last)), spacing=130)
        if pointer.pressed:
            self.water.ripple(pointer.last)
        super().update(dt_s)
