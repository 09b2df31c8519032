extends SceneTree
# Plays every trial of trials.json at once, each in a level of its own.

var trials: Array = JSON.parse_string(FileAccess.get_file_as_string("res://trials.json"))
var tick := -3


func _initialize() -> void:
	for trial: Dictionary in trials:
		var level := SubViewport.new()
		root.add_child(level)
		for kind in ["solids", "platforms"]:
			for box: Array in trial[kind]:
				var block := StaticBody2D.new()
				var shape := CollisionShape2D.new()
				shape.shape = RectangleShape2D.new()
				shape.shape.size = Vector2(box[2], box[3])
				shape.one_way_collision = kind == "platforms"
				block.position = Vector2(box[0], box[1]) + shape.shape.size / 2.0
				block.add_child(shape)
				level.add_child(block)
		trial.merge({"level": level, "points": [], "marks": []})


func _physics_process(_delta: float) -> bool:
	tick += 1
	var running := false
	for trial: Dictionary in trials:
		if tick == 0:
			trial.hero = load(trial.scene).instantiate()
			trial.level.add_child(trial.hero)
			trial.hero.follows_mouse = false
			trial.hero.position = Vector2(trial.position[0], trial.position[1])
			trial.hero.scale *= trial.scale
			trial.hero.marked.connect(func(mark: String) -> void: trial.marks.append([tick, mark]))
		elif tick > 0 and tick <= trial.ticks.size():
			trial.points.append([trial.hero.position.x, trial.hero.position.y])
		if tick >= 0 and tick < trial.ticks.size():
			press(trial.hero, trial.ticks[tick])
		elif tick == trial.ticks.size():
			trial.hero.set_physics_process(false)
		running = running or tick < trial.ticks.size()
	if not running:
		for trial: Dictionary in trials:
			print("result ", JSON.stringify([trial.points, trial.marks]))
	return not running


func press(hero: Node2D, now: Dictionary) -> void:
	hero.target = Vector2(now.target[0], now.target[1]) if "target" in now else null
	if "move" in now:
		hero.move(Vector2(now.move[0], now.move[1]))
		hero.jump(now.jump)
	if "push" in now:
		hero.push(Vector2(now.push[0], now.push[1]))
	if "play" in now:
		hero.play(now.play[0], now.play[1])
