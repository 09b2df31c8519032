"""Today's leaderboard for one game."""

import pygame

from game.booth.records import Score
from game.games.catalogue import GAMES
from game.render.canvas import Canvas
from game.ui.look import Look

_ROWS, _WIDTH, _ROW_HEIGHT = 5, 380, 43


def draw_board(
    canvas: Canvas,
    look: Look,
    topleft: tuple[int, int],
    game: str,
    leaders: list[Score],
    mine: Score | None = None,
) -> None:
    """`mine` is picked out, and takes the last row if it ranks lower."""
    height = 75 + _ROW_HEIGHT * min(max(len(leaders), 1), _ROWS)
    card = pygame.Rect(topleft, (look.px(_WIDTH), look.px(height)))
    look.panel(canvas, card, radius=22, alpha=215)
    title = f"Today's best in {GAMES[game].title}"
    look.text(canvas, title, (card.centerx, card.y + look.px(34)), 20, "muted", "center")
    if not leaders:
        look.text(canvas, "Nobody yet", (card.centerx, card.y + look.px(80)), 22, anchor="center")
    ranked = list(enumerate(leaders, 1))
    rows = ranked[:_ROWS]
    for entry in ranked[_ROWS:]:
        if entry[1] is mine:
            rows[-1] = entry
    for index, (rank, score) in enumerate(rows):
        row = pygame.Rect(0, 0, look.px(_WIDTH - 28), look.px(40))
        row.midtop = card.centerx, card.y + look.px(62 + _ROW_HEIGHT * index)
        own = score is mine
        ink, y = "on_accent" if own else "text", row.centery
        if own:
            look.panel(canvas, row, "gold", 14, 255)
        look.text(canvas, str(rank), (row.x + look.px(26), y), 18, ink if own else "muted", "center")
        name = f"{score.nickname} (you)" if own else score.nickname
        look.text(canvas, name, (row.x + look.px(54), y), 20, ink, "midleft", own, look.px(220))
        look.text(canvas, str(score.points), (row.right - look.px(14), y), 22, ink, "midright", True)
