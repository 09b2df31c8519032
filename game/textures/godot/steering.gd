extends CharacterBody2D
## Moves as the character did in Gazeling's lab. Lengths are in the art's pixels, and grow with the node's scale.

signal landed

const ARRIVED := 2.0
const FALLS_AFTER := 0.075  # seconds off an edge before it looks as if it fell
const RECOVERY_TIME := 0.125  # between landing and the next jump at a target
const DIRECTION_HELD := 0.125
const SINK := 1.5  # past the margin of a one-way shape
const GAP := 0.1  # the most that Godot leaves between two bodies that touch
const TOUCHING := 0.01  # boxes that overlap by less only touch
const ROUNDING := 0.000001
const LONG_AGO := 1000.0

@export_group("Steering")
@export_enum("lookahead", "angle", "distance") var controller := "lookahead"
@export_range(0.0, 1.0) var responsiveness := 0.5
## Pixels a second, at a scale of 1.
@export var run_speed := 200.0
@export var walk_speed := 200.0
## Degrees a second, for a top view.
@export var turn_rate := 200.0
## Seconds that the turning frames take.
@export var turn_time := 0.0
## Seconds from standing to full speed.
@export var accelerate_time := 0.18
## Seconds from full speed to standing.
@export var brake_time := 0.14
## Seconds for a push to fade, and control to return.
@export var knockback_time := 0.3

@export_group("Ground")
@export var on_ground := false
## In the body's heights.
@export var jump_height := 1.3
## The share of its height that a jump has when the button is let go at once.
@export_range(0.05, 1.0) var tap_height := 0.25
## Seconds to the top of a jump.
@export var rise_time := 0.38
## Times as fast as it rose.
@export var fall_speed := 1.2
## In the body's heights a second.
@export var top_fall_speed := 16.0
@export_range(0.0, 1.0) var air_control := 0.7
## It can still jump this many seconds after running off an edge.
@export var coyote_time := 0.1
## A press this many seconds before it lands is not lost.
@export var buffer_time := 0.12
@export var air_jumps := 0
## With no bodies under it, how far the floor is below its feet at the start.
@export var floor_below := 0.0
## In the parent's coordinates. It jumps up through them, as it does through one-way shapes.
@export var platforms: Array[Rect2] = []

@export_group("Art")
@export var ways := PackedVector2Array([Vector2.RIGHT])
@export var rotates := false
@export var length := 64.0
@export var body := Rect2(-16, -32, 32, 64)

var way := 0  # which of `ways` it faces
var mirror := 1.0  # -1 when a side view is mirrored
var angle := 0.0  # of a top view
var airborne := false
var _size := 1.0
var _drive := Vector2.ZERO  # the velocity that it has of itself
var _leg_speed := 0.0
var _resting := true
var _stick := Vector2.ZERO
var _knockback := Vector2.ZERO
var _knocked := 0.0  # the share of its motion that is knockback
var _turn_left := 0.0
var _since_turn := LONG_AGO
var _falling := 0.0  # pixels a second, below 0 on the way up
var _unsupported := 0.0
var _since_landing := LONG_AGO
var _held := false
var _since_press := LONG_AGO
var _by_button := false
var _took_off := false
var _air_jumps_made := 0
var _blocked := false
var _floor_y := NAN  # where its centre rests while there are no bodies under it
var _left_at := Vector2.INF
var _off_wall := Vector2.ZERO  # right against a wall, Godot would land it on the wall's corner
var _ticks := 0
var _footing := Vector2.INF
var _ray := PhysicsRayQueryParameters2D.new()


## Keys or a stick, from -1 to 1 each way, for the next tick.
func move(stick: Vector2) -> void:
	_stick = Vector2(stick.x if absf(stick.x) >= 0.05 else 0.0, stick.y if absf(stick.y) >= 0.05 else 0.0)
	_stick = _stick.clamp(-Vector2.ONE, Vector2.ONE)


## The state of the button. A press jumps, and letting go ends the rise.
func jump(held: bool) -> void:
	if held and not _held:
		_since_press = 0.0
	_held = held


## Knocks it back at this many pixels a second. Control returns as the push fades.
func push(knock: Vector2) -> void:
	if on_ground and knock.y != 0.0:
		_launch(knock.y)
		knock.y = 0.0
	if knock != Vector2.ZERO:
		_knockback = knock
		_knocked = 1.0
		_drive = Vector2.ZERO


# `away` leads to the target if it is `led`. Otherwise the stick is a target just ahead.
func _travel(led: bool, away: Vector2, acting: bool, delta: float) -> void:
	var by_hand := not (led or acting) and _stick != Vector2.ZERO
	if by_hand:
		away = _stick.normalized() * maxf(length * _size, 60.0)
	led = led and not acting
	var dropping := false
	if on_ground:
		if led or _since_press < LONG_AGO:
			dropping = _take_off(led, away, acting, delta)
		dropping = (dropping or (by_hand and _stick.y > 0.7)) and _unsupported == 0.0
		away.y = 0.0
	var rested := _resting
	var distance := away.length()
	var set_off := clampf(0.1 * length * _size, 6.0, 24.0)
	_resting = not (led or by_hand) or distance < (set_off if rested else ARRIVED)
	var heading := away.normalized()
	if ways.size() > 1:
		_since_turn += delta
		if not _resting and (rested or by_hand or _since_turn > DIRECTION_HELD):
			_pick_direction(heading, distance, rested)
	elif rotates and not on_ground:
		heading = _rotate(heading, delta)
	elif _turn_left > 0.0 or away.x * mirror * ways[0].x <= 0.0:
		_face(away, set_off, by_hand, delta)
	var top := run_speed * _size
	if on_ground:
		_run(away.x, by_hand, top, delta)
	elif led:
		_glide(heading, distance, top, delta)
	else:
		_accelerate(heading * (minf(_stick.length(), 1.0) * top if by_hand else 0.0), top * delta)
	if by_hand and not _resting:
		_leg_speed = maxf(_leg_speed, 0.55 * walk_speed * _size)
	var step := _drive * delta
	if led and controller == "distance":
		step = Vector2.ZERO if _resting else away * (1.0 - pow(0.5, delta / 0.02))
	if _knocked > 0.0:
		step = step.lerp(_knockback * delta, maxf(_knocked - delta / knockback_time / 2.0, 0.0))
		_knocked -= delta / knockback_time
	if on_ground:
		_fall(step.x, dropping, delta)
	else:
		_slide(step, delta)
	_stick = Vector2.ZERO


func _glide(heading: Vector2, distance: float, top: float, delta: float) -> void:
	_leg_speed = 0.0 if _resting else top
	if not _resting and controller == "lookahead":
		var slowest := 0.55 * walk_speed * _size
		var wanted := clampf(distance / 0.22, slowest, top)
		var half_life := 0.08 * pow(3.0, 1.0 - 2.0 * responsiveness)
		_leg_speed = lerpf(wanted, clampf(_drive.length(), slowest, wanted), pow(0.5, delta / half_life))
	_drive = Vector2.ZERO if _turn_left > 0.0 else heading * minf(_leg_speed, distance / delta)


# A target works the stick, and lets go of it in time to stop there.
func _run(across: float, by_hand: bool, top: float, delta: float) -> void:
	var grip := top * delta * (air_control if airborne else 1.0)
	var wanted := 0.0
	if not _resting and _turn_left <= 0.0:
		var loss := grip / brake_time
		var stoppable := sqrt(2.0 * loss * absf(across) / delta + loss * loss / 4.0) - loss / 2.0
		wanted = _stick.x * top if by_hand else signf(across) * minf(top, stoppable)
	_accelerate(Vector2(wanted, 0.0), grip)


func _accelerate(wanted: Vector2, grip: float) -> void:
	if _drive != wanted:
		var speed := wanted.length()
		var speeding_up := _drive.dot(wanted) > -0.1 * speed and speed > _drive.length() - 0.1
		_drive = _drive.move_toward(wanted, grip / (accelerate_time if speeding_up else brake_time) + 0.0001)
	_leg_speed = _drive.length()


# Starts a jump that the button or a target asks for. Returns whether the target calls it down.
func _take_off(led: bool, away: Vector2, acting: bool, delta: float) -> bool:
	var height := body.size.y * _size
	var across := absf(away.x)
	var called := led and not airborne and away.y < body.end.y * _size and _since_landing > RECOVERY_TIME
	called = called and (away.y < body.position.y * _size or _unsupported > 0.0)
	if called:
		var reach := height / 2.0
		if controller == "lookahead":
			reach += 0.7 * maxf(velocity.x * signf(away.x) * _size / global_scale.y, 0.0) * rise_time
		elif controller == "angle":
			reach = minf(-away.y, 2.0 * height)
		var is_overhead := away.y < body.position.y * _size and (_blocked or across < reach)
		called = is_overhead or (_unsupported > 0.0 and across > height / 2.0)
	var pressed := false
	if _since_press < LONG_AGO:
		if not acting and _unsupported < coyote_time + ROUNDING:
			pressed = true
		elif not acting and _since_press == 0.0 and _air_jumps_made < air_jumps:
			pressed = true
			_air_jumps_made += 1
		_since_press += delta
		if pressed or _since_press > buffer_time + ROUNDING:
			_since_press = LONG_AGO
	if called or pressed:
		_launch(-2.0 * jump_height * height / rise_time)
		_took_off = true
		_by_button = pressed
	return led and across < height and away.y > body.end.y * _size + 0.25 * height


func _launch(falling: float) -> void:
	_falling = falling
	_by_button = false
	if falling < 0.0:
		airborne = true
		_unsupported = LONG_AGO


func _fall(across: float, dropping: bool, delta: float) -> void:
	if _unsupported == 0.0 and _floor_y == INF and not dropping and _along_level_floor(across, delta):
		_falling = 0.0
		_since_landing += delta
		return
	var height := body.size.y * _size
	var gain := 2.0 * jump_height * height / (rise_time * rise_time) * delta
	var next := minf(_falling + gain * fall_speed * fall_speed, top_fall_speed * height)
	if _falling < 0.0:
		next = _falling + (gain / tap_height if _by_button and not _held else gain)
		next = minf(next, gain * fall_speed * fall_speed)
	var down := (_falling + next) / 2.0 * delta
	var stands := _collide(across, maxf(down, SINK) if dropping else down, dropping, delta)
	_falling = 0.0 if stands or (down < 0.0 and is_on_ceiling()) else next
	_since_landing += delta
	if stands:
		_unsupported = 0.0
		if airborne:
			airborne = false
			_since_landing = 0.0
			_air_jumps_made = 0
	else:
		_unsupported += delta
		airborne = airborne or _unsupported > FALLS_AFTER


# Moves among bodies, `platforms` and the floor. Returns whether it then stands.
func _collide(across: float, down: float, dropping: bool, delta: float) -> bool:
	var room := _floor_y - position.y
	for platform in platforms:
		var gap := platform.position.y - position.y - body.end.y * _size
		var is_over := absf(position.x + across - platform.get_center().x) < (platform.size.x + body.size.x * _size) / 2.0
		if is_over and gap > -0.01 and not dropping:
			room = minf(room, gap)
	var zoom := global_scale.y / _size
	var step := Vector2(across, minf(down, room)) * zoom
	if dropping and not test_move(global_transform.translated(Vector2(0.0, step.y)), Vector2.ZERO, null, safe_margin, true):
		global_position.y += step.y
		step.y = 0.0
	velocity = step / delta
	floor_snap_length = 1.0 + _leg_speed * zoom * delta  # it keeps to a slope of 45 degrees going down
	var start := global_position
	var is_held := false
	if _off_wall == Vector2.ZERO:
		move_and_slide()
	else:
		is_held = _slide_beside_wall(across)
	if is_held or global_position != start + step:
		_undo_margin(start + Vector2(0.0 if is_held else step.x, step.y))
	for each in get_slide_collision_count():
		_close_gap(get_slide_collision(each))
	var stands := down > 0.0 and (room < down + TOUCHING or is_on_floor())
	if down > 0.0 and _floor_y == INF and room >= down and not dropping:
		if not stands or get_floor_normal().y < -0.9999:
			# It stands for the whole of the tick in which it leaves an edge, however little of it was on the edge.
			stands = _land(start, Vector2(0.0, GAP) if _unsupported == 0.0 else step, stands) or stands
	# A step that ends exactly at a wall has not been stopped by it.
	_blocked = is_held or (is_on_wall() and across * get_wall_normal().x < 0.0 and absf(start.x + step.x - global_position.x) > 0.001)
	if _blocked:
		_drive.x = 0.0
	return stands


# Returns whether the wall holds it. That is for the whole tick, even if it rises past the top meanwhile.
func _slide_beside_wall(across: float) -> bool:
	var start := global_position
	var is_pushing := across * _off_wall.x < 0.0
	var is_held := is_pushing and test_move(global_transform, -_off_wall, null, 0.001)
	if not is_pushing:
		global_position += _off_wall
	move_and_slide()
	if is_held:
		global_position.x = start.x
	elif across != 0.0:
		_off_wall = Vector2.ZERO
	return is_held


# Godot keeps bodies a margin apart. Left in, that would now and then tip a jump or a drop into another tick.
func _undo_margin(wanted: Vector2) -> void:
	var miss := wanted - global_position
	if miss != Vector2.ZERO:
		global_position += Vector2(miss.x if absf(miss.x) < GAP else 0.0, miss.y if absf(miss.y) < GAP else 0.0)


# Puts it right against a wall, floor or ceiling that is square to it.
func _close_gap(contact: KinematicCollision2D) -> void:
	var normal := contact.get_normal()
	var corner := body.get_center() - normal.round() * body.size / 2.0
	var gap := normal.dot(global_transform * corner - contact.get_position())
	if absf(normal.x * normal.y) < 0.001 and absf(gap) < GAP:
		global_position -= normal * gap
		if absf(normal.x) > 0.5:
			_off_wall = normal * GAP / 3.0


# Puts it on any level floor that a foot meets in a step from `start`.
# Godot's own sweep misses the trailing foot's graze, and unless it `has_landed` the leading foot met nothing.
func _land(start: Vector2, step: Vector2, has_landed: bool) -> bool:
	var feet := body.end * global_scale
	var trailing := start + Vector2(TOUCHING - feet.x if step.x > 0.0 else feet.x - TOUCHING, feet.y)
	if _land_foot(trailing, step, feet.y):
		return true
	var is_plumb := absf(step.x) < 0.3 * step.y
	return (has_landed or is_plumb) and _land_foot(Vector2(2.0 * start.x - trailing.x, trailing.y), step, feet.y)


func _land_foot(foot: Vector2, step: Vector2, below: float) -> bool:
	_ray.from = foot - step.normalized() * GAP
	_ray.to = foot + step + Vector2(0.0, TOUCHING)
	_ray.collision_mask = collision_mask
	var hit := get_world_2d().direct_space_state.intersect_ray(_ray)
	if hit.is_empty() or hit.normal.y > -0.9999:
		return false
	global_position.y = hit.position.y - below
	return true


# Most ticks are on a level floor that is still, with nothing in the way. This takes half the time of a slide.
func _along_level_floor(across: float, delta: float) -> bool:
	var start := global_transform
	across *= start.y.length() / _size
	var feet := start * Vector2(0.0, body.end.y) + Vector2(across, 0.0)
	_ticks += 1
	# The point that it last found serves for a few ticks, while that is still underfoot.
	var reach := (feet - _footing).abs()
	if (_ticks % 4 == 0 or reach.y > 0.1 or reach.x > 0.4 * body.size.x * start.x.x) and not _find_footing(feet):
		return false
	if across != 0.0:
		# The sweep is lifted clear of the floor, which Godot then need not look at.
		if test_move(start.translated(Vector2(0.0, -GAP)), Vector2(across, 0.0), null, 0.001):
			return false
		global_transform = start.translated(Vector2(across, 0.0))
		_off_wall = Vector2.ZERO
	velocity = Vector2(across / delta, 0.0)
	_blocked = false
	return true


func _find_footing(feet: Vector2) -> bool:
	_ray.from = feet + Vector2(0.0, -0.1)
	_ray.to = feet + Vector2(0.0, 0.1)
	_ray.collision_mask = collision_mask
	var hit := get_world_2d().direct_space_state.intersect_ray(_ray)
	var is_level: bool = not hit.is_empty() and is_on_floor() and hit.normal.y < -0.9999
	var is_still: bool = is_level and PhysicsServer2D.body_get_state(hit.rid, PhysicsServer2D.BODY_STATE_LINEAR_VELOCITY) == Vector2.ZERO
	_footing = feet if is_still else Vector2.INF
	return is_still


# Off the ground. A wall takes away the part of the step that goes into it.
func _slide(step: Vector2, delta: float) -> void:
	if step == Vector2.ZERO:
		velocity = step
		return
	step *= global_scale.y / _size
	velocity = step / delta
	for attempt in 3:
		var wanted := global_position + step
		var contact := move_and_collide(step, false, safe_margin)
		if contact == null:
			_undo_margin(wanted)
			return
		_close_gap(contact)
		var normal := contact.get_normal()
		step = (wanted - global_position).slide(normal)
		velocity = velocity.slide(normal)
		_drive = _drive.slide(normal)


# The floor is where it was put, until bodies are found under it. A tile map makes its bodies a frame late.
func _find_floor() -> void:
	if position.y != _left_at.y and _falling >= 0.0 and _floor_y != INF:
		_floor_y = position.y + (floor_below if is_nan(_floor_y) else 0.0)
	elif is_nan(_floor_y):
		_floor_y = position.y + floor_below
	_ticks += 1
	if _ticks < 10 or _ticks % 60 == 0:
		var query := PhysicsShapeQueryParameters2D.new()
		query.shape = RectangleShape2D.new()
		query.shape.size = Vector2(20000.0, 20000.0)
		query.transform = Transform2D(0.0, to_global(Vector2(0.0, body.end.y)) + Vector2(0.0, 10000.0))
		query.collision_mask = collision_mask & ~collision_layer
		if not get_world_2d().direct_space_state.intersect_shape(query, 1).is_empty():
			_floor_y = INF


# Another direction must be cheaper by a margin, so a diagonal does not flicker.
func _pick_direction(heading: Vector2, distance: float, rested: bool) -> void:
	if ways[way].dot(heading) > 0.93:
		return  # no other of eight ways is nearer
	var spacing := 1.0
	for each in ways.size():
		spacing = minf(spacing, 1.0 - ways[each].dot(ways[each - 1]))
	var margin := 0.0001 if rested else 0.3 * spacing * pow(2.0, 1.0 - 2.0 * responsiveness)
	var to_come := clampf(distance / (length * _size), 0.5, 1.0) if controller == "lookahead" else 1.0
	var best := way
	var least := INF
	for each in ways.size():
		var cost := maxf(1.0 - ways[each].dot(heading), 0.0) * to_come
		cost = (sqrt(2.0 * cost) if controller == "distance" else cost) + 0.00001 * each - (margin if each == way else 0.0)
		if cost < least:
			least = cost
			best = each
	if best != way:
		way = best
		_since_turn = 0.0


# A side view mirrors, after any turning frames. A key or a jump does not wait for those.
func _face(away: Vector2, set_off: float, by_hand: bool, delta: float) -> void:
	if _turn_left > 0.0:
		if _turn_left < delta + ROUNDING or airborne or by_hand:
			_end_turn()
		_turn_left = maxf(_turn_left - delta, 0.0)
	if _resting or _turn_left > 0.0 or absf(away.normalized().x) <= 0.2:
		return
	if away.x * mirror * (-1.0 if ways[0].x < -0.5 else 1.0) >= -set_off / 2.0:
		return
	if turn_time > 0.0 and not (airborne or by_hand) and controller != "distance":
		_turn_left = turn_time
	else:
		mirror = -mirror


func _end_turn() -> void:
	if _turn_left > 0.0:
		mirror = -mirror
		_turn_left = 0.0


# A top view rotates. Returns the way that it then goes, shortened while it turns.
func _rotate(heading: Vector2, delta: float) -> Vector2:
	var error := wrapf(ways[0].angle_to(heading) - angle, -PI, PI)
	var most := 0.0 if _resting else deg_to_rad(turn_rate) * delta
	angle = wrapf(angle + clampf(error * minf(delta / 0.05, 1.0), -most, most), -PI, PI)
	return ways[0].rotated(angle) * pow(maxf(cos(error), 0.0), 2.0)
