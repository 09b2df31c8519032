"""A platformer. Collect the coins, and jump on the shadows before they knock you over.

Run with the arrows and jump with Space. Or point, or with --gaze look: she jumps at a point above her head.
"""

import argparse
import contextlib
import math
from pathlib import Path

import pygame

from game.pointer import GazePointer
from game.render import SteeredGroup, SteeredSprite

SPRITES = Path(__file__).parents[2] / "assets/sprites"
FLOOR, CRATE = pygame.Rect(0, 490, 960, 50), pygame.Rect(440, 420, 80, 70)
SOLIDS = [FLOOR, CRATE, *(pygame.Rect(x, -500, 40, 1000) for x in (-40, 960))]
LEDGES = [pygame.Rect(x, y, 220, 14) for x, y in ((110, 365), (630, 365), (370, 245))]
COINS = [(160, 320), (790, 320), (480, 200), (480, 60), (860, 450), (320, 450)]
PATROLS = [((570, 920), 440), ((390, 570), 200)]  # the ends of each shadow's beat, and its height
BOUNCE_PX_S, KNOCK_PX_S, SAFE_S = 620, (520, -380), 1.2

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("clip", nargs="?", default=SPRITES / "hero.json")
parser.add_argument("--scale", type=float, default=0.55, help="the level suits a body of about 110 px")
parser.add_argument("--gaze", action="store_true")
parser.add_argument("--seconds", type=float, default=math.inf)
arguments = parser.parse_args()


def on_the_level(clip, position, scale):
    sprite = SteeredSprite(clip, position, scale=scale, motion="ground")
    sprite.solids, sprite.platforms = SOLIDS, LEDGES
    return sprite


def new_shadows():
    shadows = SteeredGroup()
    for beat, y in PATROLS:
        shadow = on_the_level(SPRITES / "walker.json", (beat[1], y), 0.6)
        shadow.beat, shadow.way = beat, -1
        shadows.add(shadow)
    return shadows


def draw(time_s):
    screen.fill("lightskyblue")
    for rect in (FLOOR, *LEDGES):
        pygame.draw.rect(screen, "darkolivegreen", rect)
    pygame.draw.rect(screen, "sienna", CRATE)
    for x, y in coins:
        pygame.draw.aacircle(screen, "gold", (x, y + 4 * math.sin(4 * time_s + x)), 12)
    for (x, y), since_s in dust:
        age = (time_s - since_s) / 0.25
        for side in (-1, 1):
            pygame.draw.aacircle(screen, "ivory", (x + side * (14 + 30 * age), y - 5), 9 * (1 - age))
    for shadow in shadows:
        image = shadow.image.copy()  # sprites share their pictures
        image.fill("darkslateblue", special_flags=pygame.BLEND_RGB_MULT)
        screen.blit(image, shadow.rect)
    if time_s > safe_until_s or time_s % 0.2 < 0.14:
        screen.blit(hero.image, hero.rect)
    text = f"{len(coins)} coins left. Arrows and Space, or {'look' if gaze else 'point'}"
    screen.blit(font.render(text, True, "black"), (16, 14))
    pygame.display.flip()


pygame.init()
screen, font, clock = pygame.display.set_mode((960, 540)), pygame.Font(size=30), pygame.time.Clock()
hero = on_the_level(arguments.clip, (120, 420), arguments.scale)
shadows, coins, dust = new_shadows(), list(COINS), []
time_s, safe_until_s, pointing = 0.0, 0.0, False

with GazePointer() if arguments.gaze else contextlib.nullcontext() as gaze:
    while time_s < arguments.seconds:
        events = {event.type for event in pygame.event.get()}
        if pygame.QUIT in events:
            break
        dt_s, keys = clock.tick(60) / 1000, pygame.key.get_pressed()
        time_s += dt_s
        stick = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN]
        pointing = not any(stick) and (pointing or bool(gaze) or pygame.MOUSEMOTION in events)
        hero.move(stick)
        hero.jump(keys[pygame.K_SPACE] or keys[pygame.K_UP])
        hero.update((gaze.position if gaze else pygame.mouse.get_pos()) if pointing else None, dt_s)

        for shadow in shadows:
            left, right = shadow.beat
            shadow.way = 1 if shadow.position[0] < left else -1 if shadow.position[0] > right else shadow.way
            shadow.move((0.7 * shadow.way, 0))
            if not shadow.hitbox.colliderect(hero.hitbox):
                continue
            if hero.velocity[1] > 0 and hero.hitbox.bottom < shadow.hitbox.centery:
                dust.append((shadow.hitbox.midbottom, time_s))
                shadow.kill()
                hero.push((0, -BOUNCE_PX_S))
            elif time_s > safe_until_s:
                hero.push(
                    (math.copysign(KNOCK_PX_S[0], hero.position[0] - shadow.position[0]), KNOCK_PX_S[1])
                )
                safe_until_s = time_s + SAFE_S
        shadows.update(None, dt_s)

        coins = [coin for coin in coins if not hero.hitbox.inflate(24, 24).collidepoint(coin)]
        if not coins:
            shadows, coins = new_shadows(), list(COINS)
        dust = [(place, since_s) for place, since_s in dust if time_s - since_s < 0.25]
        dust += [(hero.hitbox.midbottom, time_s) for event in hero.events if event.kind == "landed"]
        draw(time_s)

pygame.quit()
