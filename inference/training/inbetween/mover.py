"""The network's half for unsketched frames: match the keys, put limbs in order, refine coarse to fine, finish."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from inference.inbetween.motion import CELL_PX
from inference.training.inbetween.layers import Block, conv, doubled, filled_in, head, packed, smoothed, warp
from inference.training.inbetween.matching import cell_places, match, splat
from inference.training.inbetween.quantiser import CODE_DIGITS, quantise

_KEY_PLANES = 5
# Paper counts for this much of a figure's cell when moves are carried, so a limb takes its surroundings along.
_PAPER_WEIGHT = 0.002


class Moved(NamedTuple):
    """What has 2N rows holds the N first keys', then the N last keys'. Flows are in pixels."""

    ink: Tensor  # (N, 4, H, W)
    flows: Tensor  # (2N, 2, H, W): from the wanted frame to each key
    first_share: Tensor  # (N, 1, H, W)
    votes: Tensor  # (N, 1, H / 2, W / 2): the log odds of that share
    depth: Tensor  # (2N, 1, H / 4, W / 4): the log odds that a cell stays in front
    features: Tensor  # (2N, C, H / 4, W / 4), of length one
    log_totals: Tensor  # (2N, 1, H / 4, W / 4): see `match`
    moves: Tensor  # (2N, 2, H / 4, W / 4): from each key to the other
    paths: Tensor  # (2N, 2, H / 4, W / 4): from each key to the wanted frame
    drafts: tuple[Tensor, Tensor]  # (2N, 2, H / 2, W / 2): the flows after the first and second refinement
    warps: tuple[Tensor, Tensor, Tensor]  # (2N, C, H, W): the keys along those, and along `flows`
    digits: Tensor  # (N, CODE_DIGITS, H / 4, W / 4), before they are bounded and rounded


class _Refiner(nn.Module):
    """Features at the size of its stem's output, which have seen their surroundings at half that size."""

    def __init__(self, stem: nn.Module, width: int, wide: int, reaches: tuple[int, ...] = (2,)) -> None:
        super().__init__()
        self.stem = stem
        blocks = (Block(wide, reach) for reach in reaches)
        self.wide = nn.Sequential(conv(width, wide, 3, 2), *blocks, conv(wide, width, 1))
        self.merge = conv(width, width)

    def forward(self, parts: list[Tensor], context: Tensor | None = None) -> Tensor:
        maps = self.stem(packed(parts))
        maps = maps if context is None else maps + context
        return self.merge(maps + doubled(self.wide(maps)))


class Mover(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(conv(_KEY_PLANES, 16, 4, 2), conv(16, 32, 3, 2), conv(32, 32))
        self.far = nn.Sequential(conv(32, 48, 3, 2), Block(48, 2))
        self.both = nn.Sequential(conv(96, 48, 1), Block(48, 3), conv(48, 32, 1))
        self.describe = nn.Sequential(conv(32, 32), nn.Conv2d(32, 28, 1))
        self.judge = _Refiner(conv(32 + 16, 32, 1), 32, 32)
        self.judge_head = head(32, 5)
        self.track = _Refiner(conv(32 + 32 + 18, 48, 1), 48, 64, (1, 2, 4))
        self.track_head = head(48, 8, 1)
        self.coarse = _Refiner(conv(2 * 16 + 16, 48), 48, 48)
        self.coarse_head = head(48, 4 * 4, 1)
        self.fine = _Refiner(conv(2 * _KEY_PLANES, 16, 4, 2), 16, 32)
        self.fine_context = conv(48, 16, 1)
        self.fine_head = head(16, 4, 1)
        self.limbs_stem = nn.Sequential(conv(2 * _KEY_PLANES, 16, 4, 2), conv(16, 32, 3, 2))
        self.limbs = _Refiner(conv(32 + 48 + 2 * 16 + 8, 64, 1), 64, 96, (1, 2, 4))
        self.limbs_head = head(64, 4 * 4 + 48, 1)
        self.encode_stem = conv(2 * _KEY_PLANES, 16, 4, 2)
        self.encode = _Refiner(conv(16 + 16 + 8, 48, 2, 2), 48, 32)
        self.digits = nn.Conv2d(48, CODE_DIGITS, 1)
        self.decode = nn.Sequential(conv(CODE_DIGITS, 48), conv(48, 32))
        self.decode_head = head(32, 5 * 4, 1)
        self.finish_stem = conv(14, 32, 4, 2)
        self.finish_context = conv(32 + 64, 32, 1)
        self.finish = nn.Sequential(Block(32), conv(32, 32))
        self.finish_head = head(32, 5 * 4, 1)

    def forward(
        self, keys: Tensor, outer: Tensor, hints: Tensor, time: Tensor, code_gain: Tensor | float = 1.0
    ) -> Moved:
        """keys (2N, 6, H, W), outer (2N, 5, H, W) and hints (2N, 5, H / 4, W / 4) are as in `Motion`; time is (N,)."""
        time = time.view(-1, 1, 1, 1)
        elapsed = torch.cat([time, 1 - time])
        keys, body = keys.split([_KEY_PLANES, 1], 1)
        keys = keys.contiguous()
        near = self.near(packed([2 * keys]))
        far = self.far(near)
        seen, features = self._described(near, far, _other(far))
        matched, spread, log_totals = match(features)
        with torch.no_grad():
            outer_near = self.near(packed([2 * outer]))
            _, outer_features = self._described(outer_near, self.far(outer_near), far)
            came = _came_from(features, outer_features) * (hints[:, 4:] >= 0)
        moves, bends, depth = self._judged(seen, features, matched, spread, hints, came)

        weights = (F.avg_pool2d(body, CELL_PX) + _PAPER_WEIGHT) * (3 * (depth / 3).tanh()).exp()
        paths = elapsed * moves - bends * elapsed * (1 - elapsed) / 2
        flows, doubts = _carried(moves, paths, weights, elapsed)
        looks = warp(seen[:, :16].contiguous(), cell_places(flows) + flows)
        coarse = self.coarse(
            [*looks.chunk(2), *(flows / 2).chunk(2), doubts, torch.ones_like(doubts[:, :1]) * time]
        )
        nudges = _by_key(F.pixel_shuffle(self.coarse_head(coarse), 2))
        first_draft = CELL_PX * _enlarged(flows) + 8 * elapsed * nudges

        grid = cell_places(keys)
        first_warps = warp(keys, grid + _enlarged(first_draft))
        fine = self.fine(_compared(first_warps), doubled(self.fine_context(coarse)))
        cell_flows = F.avg_pool2d(first_draft.detach(), 2) / CELL_PX
        looks = warp(seen[:, 16:].contiguous(), cell_places(cell_flows) + cell_flows)
        shown = [self.limbs_stem(packed(_compared(first_warps))), coarse, *looks.chunk(2)]
        limbs = self.limbs([*shown, *(cell_flows / 2).chunk(2), *(cell_flows - flows.detach()).chunk(2)])
        nudges, context = self.limbs_head(limbs).split([4 * 4, 48], 1)
        draft = first_draft + elapsed * _by_key(3 * self.fine_head(fine) + 8 * F.pixel_shuffle(nudges, 2))

        warps = warp(keys, grid + _enlarged(draft))
        shown = [self.encode_stem(packed(_compared(warps))), fine, *_strain(draft).chunk(2)]
        digits = self.digits(self.encode(shown, context))
        # The codes are the only path to the last correction of the flows and to the choice between the keys.
        decoded = self.decode(quantise(digits) * code_gain)
        nudges, votes = F.pixel_shuffle(self.decode_head(decoded), 2).split([4, 1], 1)
        flows = _enlarged(draft + 2 * elapsed * _by_key(nudges))
        votes = 2 * votes.contiguous() + ((1.001 - time) / (time + 0.001)).log()
        share, last_warps = _enlarged(votes).sigmoid(), warp(keys[:, :4], grid + flows)
        return Moved(
            self._finished(last_warps, share, keys, [decoded, limbs]),
            flows,
            share,
            votes,
            depth,
            features,
            log_totals,
            moves * CELL_PX,
            paths * CELL_PX,
            (first_draft, draft),
            (first_warps, warps, last_warps),
            digits,
        )

    def _described(self, near: Tensor, far: Tensor, partner: Tensor) -> tuple[Tensor, Tensor]:
        seen = near + doubled(self.both(packed([far, partner])))
        return seen, F.normalize(self.describe(seen), dim=1).contiguous()

    def _judged(
        self, seen: Tensor, features: Tensor, matched: Tensor, spread: Tensor, hints: Tensor, came: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each cell's move, from its match or from dense flow; its acceleration; and how far in front it lies."""
        dense, bends, outer_miss = hints.split([2, 2, 1], 1)
        dense, bends, places = dense / CELL_PX, bends / CELL_PX, cell_places(hints)
        clues = [seen, spread, outer_miss, bends / 2, _length(bends), _length(matched - dense)]
        for rival in (matched.detach(), dense):
            # A true move lands on a like cell, whose own move leads back.
            there = warp(_other(torch.cat([features.detach(), rival], 1)), places + rival)
            likeness = (there[:, :-2] * features.detach()).sum(1, keepdim=True)
            clues += [rival / 2, 4 * (1 - likeness), _length(there[:, -2:] + rival), _length(rival)]
        judged = self.judge(clues)
        trust, nudge, curve, depth = self.judge_head(judged).contiguous().split([1, 2, 1, 1], 1)
        moves = dense + torch.sigmoid(2 * trust - 1) * (matched - dense) + nudge / 2

        # Where a limb came from says which way it swings, and so which of two like limbs it becomes.
        known = outer_miss >= 0
        turn = (moves.detach() + came[:, :2]) * known
        ahead = warp(_other(torch.cat([moves.detach(), turn, bends], 1)), places + moves.detach())
        rivals = [moves.detach(), matched.detach(), turn, bends, ahead]
        tracked = self.track([seen, judged, *(rival / 2 for rival in rivals), came, known.float()])
        nudge, swerve, gains, nearer = self.track_head(tracked).contiguous().split([2, 2, 3, 1], 1)
        turn_gain, ahead_gain, match_gain = gains.chunk(3, 1)
        bends = bends * (1 + curve) + 2 * swerve + turn_gain * turn + ahead_gain * ahead[:, 2:4]
        return moves + nudge + match_gain * (matched - moves), bends, 2 * depth.tanh() + 2 * nearer

    def _finished(self, warps: Tensor, share: Tensor, keys: Tensor, context: list[Tensor]) -> Tensor:
        """The blend, with each edge settled for one key or the other, and the gaps in a limb filled."""
        first, last = warps.chunk(2)
        gap = first - last
        blend = last + share * gap
        # The keys' own edges show how hard the art's are, and where pixel art's grid lies.
        shades = keys[:, :4].mean(1, keepdim=True).chunk(2)
        shown = [2 * blend.detach(), 2 * gap.detach(), share.detach(), *keys[:, 3:4].chunk(2), *shades]
        fine = self.finish_stem(packed([*shown, blend[:, 3:].detach() * (1 - blend[:, 3:].detach()) * 4]))
        fine = self.finish(fine + doubled(self.finish_context(packed(context))))
        touch = smoothed(F.pixel_shuffle(self.finish_head(fine), 2).contiguous())
        paint, cover, lean = touch.split([3, 1, 1], 1)
        ink = filled_in(blend + gap * (share + lean).clamp(0, 1) - gap * share, blend, 2 * cover)
        return torch.cat([ink[:, :3] + paint * ink[:, 3:] / 4, ink[:, 3:]], 1)


def _came_from(features: Tensor, outer_features: Tensor) -> Tensor:
    """(2N, 3, h, w): each cell's move to the key on its other side, and the spread of that match."""
    moves, spread, _ = match(torch.cat([features, outer_features]))
    return torch.cat([moves, spread], 1).chunk(2)[0]


def _carried(moves: Tensor, paths: Tensor, weights: Tensor, elapsed: Tensor) -> tuple[Tensor, Tensor]:
    """Flows (2N, 2, h, w) from the wanted frame; and (N, 11, h, w) on how the keys differ."""
    sag = paths - elapsed * moves
    first, last = splat(torch.cat([-paths, moves - paths, sag], 1), weights, paths.detach()).chunk(2)
    last = torch.cat([last[:, 2:4], last[:, :2], last[:, 4:]], 1)
    own = [sums[:, :4] / (sums[:, -1:] + 1e-6) for sums in (first, last)]
    both = first + last
    mean = both[:, :-1] / (both[:, -1:] + 1e-6)
    densities = torch.cat([first[:, -1:], last[:, -1:]], 1)
    doubts = [
        own[0] - own[1],
        2 * mean[:, 4:],
        densities.log1p(),
        (densities + 1e-3).log() / 4,
        _length(own[0] - own[1]),
    ]
    return _by_key(mean[:, :4]), torch.cat(doubts, 1)


def _other(maps: Tensor) -> Tensor:
    first, last = maps.chunk(2)
    return torch.cat([last, first])


def _by_key(flows: Tensor) -> Tensor:
    """(N, 4, h, w) to (2N, 2, h, w)."""
    return torch.cat(flows.chunk(2, 1)).contiguous()


def _length(moves: Tensor) -> Tensor:
    return moves.square().sum(1, keepdim=True).log1p()


def _compared(warps: Tensor) -> list[Tensor]:
    first, last = warps.detach().chunk(2)
    return [first + last, 4 * (first - last)]


def _strain(flows: Tensor) -> Tensor:
    """(2N, 4, h, w): how a flow stretches its key, which shows where that key is torn or hidden."""
    padded = F.pad(flows.detach(), (1, 1, 1, 1), "replicate")
    slopes = [padded[..., 1:-1, 2:] - padded[..., 1:-1, :-2], padded[..., 2:, 1:-1] - padded[..., :-2, 1:-1]]
    return (torch.cat(slopes, 1) / 4).tanh()


def _enlarged(maps: Tensor) -> Tensor:
    """Bilinear doubling as two matrix products, whose gradient is several times quicker than torch's own."""

    def weights(length: int) -> Tensor:
        sources = torch.arange(length, dtype=torch.float32)
        wanted = (torch.arange(2 * length, dtype=torch.float32) / 2 - 0.25)[:, None]
        nearness = (1 - (wanted - sources).abs()).relu()
        return nearness / nearness.sum(1, keepdim=True)

    return weights(maps.shape[2]) @ (maps @ weights(maps.shape[3]).T)
