"""A top-down game. Wave at the buds to open them, and at the shadows to drive them off.

Walk with the arrows and wave with Space. Or point, or with --gaze look: she then waves by herself.
"""

import argparse
import contextlib
import math
from pathlib import Path

import pygame

from game.pointer import GazePointer
from game.render import SteeredGroup, SteeredSprite

WALKER = Path(__file__).parents[2] / "assets/sprites/walker.json"
HEDGES = [pygame.Rect(230, 0, 36, 300), pygame.Rect(690, 240, 36, 300), pygame.Rect(400, 410, 160, 36)]
FENCE = [(-40, 0, 40, 540), (960, 0, 40, 540), (0, -40, 960, 40), (0, 540, 960, 40)]
BUDS = [pygame.Vector2(place) for place in ((110, 90), (130, 450), (480, 80), (850, 110), (840, 450))]
LAIRS = [(60, 300), (900, 280), (330, 490)]
REACH_PX, KNOCK_PX_S, SAFE_S, WAVE_S = 120, 900, 1.0, 0.6

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("clip", nargs="?", default=WALKER)
parser.add_argument("--action", default="wave", help='its tag, one of whose frames is marked "hit"')
parser.add_argument("--scale", type=float, default=1.0)
parser.add_argument("--gaze", action="store_true")
parser.add_argument("--seconds", type=float, default=math.inf)
arguments = parser.parse_args()


def way_to(point, sprite):
    """Of length 1."""
    away = pygame.Vector2(point) - sprite.position
    return away.normalize() if away else pygame.Vector2(1, 0)


def is_near(point):
    return math.dist(point, hero.position) < REACH_PX


def draw(time_s):
    screen.fill("darkseagreen")
    for hedge in HEDGES:
        pygame.draw.rect(screen, "darkgreen", hedge, border_radius=10)
    for bud in BUDS:
        for angle in range(0, 360, 60):
            petal = bud + pygame.Vector2(4 if bud in closed else 13, 0).rotate(angle)
            pygame.draw.aacircle(screen, "seagreen" if bud in closed else "hotpink", petal, 8)
        pygame.draw.aacircle(screen, "gold", bud, 5)
    if time_s - hit_s < 0.2:
        pygame.draw.aacircle(screen, "ivory", hero.position, REACH_PX * (0.4 + 3 * (time_s - hit_s)), 5)
    for sprite in sorted([hero, *shadows], key=lambda sprite: sprite.hitbox.bottom):
        image = sprite.image.copy()  # sprites share their pictures
        if sprite is not hero:
            image.fill("darkslateblue", special_flags=pygame.BLEND_RGB_MULT)
        screen.blit(image, sprite.rect)
    text = f"{len(closed)} buds left. Arrows and Space, or {'look' if gaze else 'point'}"
    screen.blit(font.render(text, True, "black"), (290, 14))
    pygame.display.flip()


pygame.init()
screen, font, clock = pygame.display.set_mode((960, 540)), pygame.Font(size=30), pygame.time.Clock()
hero = SteeredSprite(arguments.clip, (480, 250), scale=arguments.scale)
shadows = SteeredGroup(SteeredSprite(WALKER, lair, scale=0.6) for lair in LAIRS)
for sprite in (hero, *shadows):
    sprite.solids = HEDGES + FENCE
closed, pointing = list(BUDS), False
time_s, safe_until_s, waved_s, hit_s = 0.0, 0.0, -math.inf, -math.inf

with GazePointer() if arguments.gaze else contextlib.nullcontext() as gaze:
    while time_s < arguments.seconds:
        events = {event.type for event in pygame.event.get()}
        if pygame.QUIT in events:
            break
        dt_s, keys = clock.tick(60) / 1000, pygame.key.get_pressed()
        time_s += dt_s
        stick = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP]
        pointing = not any(stick) and (pointing or bool(gaze) or pygame.MOUSEMOTION in events)
        in_reach = any(map(is_near, closed + [shadow.position for shadow in shadows]))
        if pygame.key.get_just_pressed()[pygame.K_SPACE] or (
            pointing and in_reach and time_s > waved_s + WAVE_S
        ):
            hero.play(arguments.action, moving=True)
            waved_s = time_s
        hero.move(stick)
        hero.update((gaze.position if gaze else pygame.mouse.get_pos()) if pointing else None, dt_s)

        hits = any(event.kind == "mark" and event.name == "hit" for event in hero.events)
        if hits:
            hit_s, closed = time_s, [bud for bud in closed if not is_near(bud)] or list(BUDS)
        for shadow in shadows:
            toward = way_to(hero.position, shadow)
            shadow.move(0.6 * toward)
            if hits and is_near(shadow.position):
                shadow.push(-KNOCK_PX_S * toward)
            elif shadow.hitbox.colliderect(hero.hitbox) and time_s > safe_until_s:
                hero.stop()
                hero.push(KNOCK_PX_S / 2 * toward)
                safe_until_s = time_s + SAFE_S
        shadows.update(None, dt_s)
        draw(time_s)

pygame.quit()
