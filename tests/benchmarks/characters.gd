extends SceneTree
# Microseconds for one sprite's tick, physics included: the median of 120 ticks of 50 sprites between two walls.

const CASES := [["free0", "target"], ["ground1", "rest"], ["ground1", "keys"], ["ground1", "target"]]


func _initialize() -> void:
	for case in CASES:
		for has_bodies in [false, true]:
			var level := Node2D.new()
			root.add_child(level)
			for box in [Rect2(0, 400, 8000, 40), Rect2(1500, 0, 40, 800), Rect2(-900, 0, 40, 800)] if has_bodies else []:
				var block := StaticBody2D.new()
				var shape := CollisionShape2D.new()
				shape.shape = RectangleShape2D.new()
				shape.shape.size = box.size
				block.position = box.position
				block.add_child(shape)
				level.add_child(block)
			print("result ", JSON.stringify([case, has_bodies, await tick_us(level, case[0], case[1])]))
			level.free()
	quit()


func tick_us(level: Node2D, scene: String, driver: String) -> float:
	var heroes := []
	await physics_frame
	for number in 50:
		var hero = load("res://%s.tscn" % scene).instantiate()
		level.add_child(hero)
		hero.position = Vector2(12 * number, 250)
		hero.follows_mouse = false
		hero.set_physics_process(false)
		heroes.append(hero)
	var times := []
	for tick in 150:
		await physics_frame
		for hero in heroes:
			if driver == "keys":
				hero.move(Vector2.RIGHT if tick < 80 else Vector2.LEFT)
				hero.jump(tick % 70 > 50)
			elif driver == "target":
				hero.target = Vector2(1200 if tick < 80 else -600, 280)
		var start := Time.get_ticks_usec()
		for hero in heroes:
			hero._physics_process(1.0 / 60.0)
		times.append((Time.get_ticks_usec() - start) / 50.0)
	times = times.slice(30)
	times.sort()
	return times[60]
