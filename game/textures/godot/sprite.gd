extends "steering.gd"
## A character that was tuned in Gazeling's lab. It follows the mouse until it is given something else.

signal action_finished(action: String)
## A frame that was marked in the lab or in Aseprite has come up.
signal marked(mark: String)

const OVER := 0.9999  # a frame is over from this share on
const LOOPING := ["idle", "walk", "run"]

@export var follows_mouse := true
## Followed instead of the mouse. From code, `target` can be set to a point instead.
@export var followed: Node2D
## Whether the input actions below drive it, instead of any target.
@export var reads_input := false

@export_group("Input actions")
@export var input_left := &"ui_left"
@export var input_right := &"ui_right"
@export var input_up := &"ui_up"
@export var input_down := &"ui_down"
@export var input_jump := &"ui_accept"

@export_group("Animation")
## For each of `ways`: an animation, whether it is mirrored, and its rate.
@export var gaits := {}
@export var actions := {}
## For each animation: where each of the clip's frames begins in it, how long each lasts, and their numbers.
@export var timing := {}
## The names on each of the clip's frames.
@export var marks := {}
## For each looping gait and way: the place that looks most like each of the clip's frames.
@export var entries := {}
## The speeds at which the walk and the run keep their feet planted.
@export var strides := {}
## Without a fall of its own, the jump lasts for the whole flight.
@export var has_fall := false
@export var landing_time := 0.0

## A Vector2 in the parent's coordinates, or null to brake and stand.
var target = null
## The way that it faces, of length 1.
var facing: Vector2:
	get:
		return ways[way] if ways.size() > 1 else (ways[0] * Vector2(mirror, 1.0)).rotated(angle)
## What `play` began, until it ends.
var action := ""
var _travels := false
var _holds := false
var _gait := ""  # empty during an action
var _shown_way := 0
var _shown_mirror := 0.0
var _shown: Array
var _starts: Array
var _seconds: Array
var _numbers: Array
var _loops := true
var _stride := 0.0
var _rate := 1.0
var _place := 0
var _duration := 1.0
var _phase := 0.0
var _next_picture := 0.0  # the phase at which another picture is due
var _marked := -1

@onready var _sprite: AnimatedSprite2D = $Frames


func _ready() -> void:
	if action == "":
		for each in ways.size():
			if not on_ground and ways[each].y > ways[way].y:
				way = each
		_gait = "idle"
		_take(gaits["idle"][way])


## Plays one of `actions` once, in place of any other. It stops to do so unless `moving`.
## With `hold` it stays on the last frame, until `stop` or another `play`.
func play(name_of_action: String, moving := false, hold := false) -> void:
	if name_of_action not in actions:
		push_error("There is no action %s; there are %s" % [name_of_action, actions.keys()])
		return
	action = name_of_action
	_travels = moving
	_holds = hold
	_end_turn()
	_gait = ""
	_take(actions[action][way])
	_begin(0)


## Ends what `play` began.
func stop() -> void:
	action = ""


func _physics_process(delta: float) -> void:
	if delta <= 0.0:
		return
	_size = scale.y
	if on_ground and _floor_y != INF:
		_find_floor()
	if reads_input:
		move(Vector2(Input.get_axis(input_left, input_right), Input.get_axis(input_up, input_down)))
		jump(Input.is_action_pressed(input_jump) or Input.is_action_just_pressed(input_jump))
	elif is_instance_valid(followed):
		target = transform * to_local(followed.global_position)
	elif follows_mouse:
		target = transform * get_local_mouse_position()
	if target == null or reads_input or _stick != Vector2.ZERO:
		_travel(false, Vector2.ZERO, action != "" and not _travels, delta)
	else:
		_travel(true, Vector2(target) - position, action != "" and not _travels, delta)
	_left_at = position
	_animate(delta)
	if _since_landing == 0.0:
		landed.emit()


func _animate(delta: float) -> void:
	if _marked < 0:
		_raise_marks()
	if way != _shown_way:
		_keep_step_through_turn()
	if action == "":
		_change()
	_took_off = false
	# The legs keep time with the ground, so that feet stay planted at any speed.
	_phase += _rate * delta / _duration * (_leg_speed / (_stride * _size) if _stride > 0.0 else 1.0)
	if _phase >= _next_picture:
		_advance()
	if mirror != _shown_mirror:
		_shown_mirror = mirror
		_sprite.flip_h = _shown[1] != (mirror < 0.0)
	if rotates:
		_sprite.rotation = angle


func _change() -> void:
	var stands := _resting and _leg_speed == 0.0
	var wanted := "idle" if stands else "run"
	if _turn_left > 0.0:
		wanted = "turn"
	elif airborne:
		wanted = "jump" if _falling < 0.0 or (_gait == "jump" and not has_fall) else "fall"
	elif _since_landing < landing_time and (stands or _since_landing < 0.075):
		wanted = "land"
	elif not stands and walk_speed < run_speed and "walk" in gaits:
		wanted = "walk" if _leg_speed < (1.3 if _gait == "run" else 1.7) * walk_speed * _size else "run"
	if wanted == _gait and not (_took_off and wanted == "jump"):
		return
	# A gait that loops is joined where it looks most alike. A turn ends on its first frame's mirror image.
	var left: int = _numbers[_place]
	var likened: int = _numbers[0] if _gait == "turn" else left
	var phase := _phase
	_gait = wanted
	_take(gaits[wanted][way])
	_begin(entries[wanted][way][likened] if wanted in LOOPING else 0)
	if wanted in LOOPING and _numbers[_place] == left:
		_phase = phase
		_marked = left
	_raise_marks()


func _keep_step_through_turn() -> void:
	var share := (_place + _phase) / _numbers.size()
	_take(actions[action][way] if action != "" else gaits.get(_gait, gaits["idle"])[way])
	_begin(mini(int(share * _numbers.size()), _numbers.size() - 1))
	_phase = fmod(share * _numbers.size(), 1.0)
	_marked = _numbers[_place]


func _take(shown: Array) -> void:
	_shown = shown
	_shown_way = way
	_shown_mirror = 0.0
	_starts = timing[shown[0]][0]
	_seconds = timing[shown[0]][1]
	_numbers = timing[shown[0]][2]
	_rate = shown[2]
	_stride = strides.get(_gait, 0.0)
	_sprite = $Frames
	_sprite.animation = shown[0]
	_loops = _gait in LOOPING or (_gait == "fall" and _sprite.sprite_frames.get_animation_loop(shown[0]))
	_duration = _seconds[0]


func _begin(place: int) -> void:
	_place = place
	_duration = _seconds[place]
	_phase = 0.0
	_next_picture = 0.0
	_marked = -1


# Goes on to the frame that is due, and shows it or the in-between after it.
func _advance() -> void:
	var ended := ""
	while _phase >= OVER:
		if _loops or _place + 1 < _numbers.size():
			var left_over := maxf(_phase - 1.0, 0.0) * _duration
			_begin((_place + 1) % _numbers.size())
			_phase = left_over / _duration
			_raise_marks()
		else:
			_phase = 0.0
			if action != "" and not _holds:
				ended = action
				action = ""
				_change()
	var start: int = _starts[_place]
	var pictures: int = _starts[_place + 1] - start
	var picture := int(_phase * pictures)
	_sprite.frame = start + picture
	_next_picture = minf((picture + 1.0) / pictures, OVER)
	if ended != "":
		action_finished.emit(ended)


func _raise_marks() -> void:
	var number: int = _numbers[_place]
	if number != _marked:
		_marked = number
		if number in marks:
			for mark: String in marks[number]:
				marked.emit(mark)
