extends SceneTree
# Uses hero.tscn as a game would, and prints where it was at each stage.

var seen := {"signals": []}
var hero


func _initialize() -> void:
	await physics_frame
	hero = load("res://hero.tscn").instantiate()
	root.add_child(hero)
	hero.position = Vector2(300, 100)
	hero.follows_mouse = false
	hero.landed.connect(func() -> void: seen.signals.append("landed"))
	hero.action_finished.connect(func(action: String) -> void: seen.signals.append(action))
	await note("placed, with no bodies", 30)
	Engine.time_scale = 0.0
	await note("pausing", 1)
	hero.target = Vector2(400, 100)
	await note("paused", 10)
	Engine.time_scale = 0.5
	await note("after the pause", 30)
	Engine.time_scale = 1.0
	hero.target = null
	await note("resting", 30)
	root.add_child(tile_map())
	hero.position = Vector2(40, 40)
	await note("on tiles", 120)
	hero.reads_input = true
	Input.action_press("ui_right")
	await note("at the wall", 90)
	Input.action_press("ui_accept")
	await note("jumping", 15)
	await note("landing", 60)
	hero.play("attack")
	await note("attacking", 30)
	print("result ", JSON.stringify(seen))
	quit()


func note(stage: String, ticks: int) -> void:
	for tick in ticks:
		await physics_frame
	seen[stage] = [hero.position.x, hero.position.y]


# A floor at y = 160, and a wall at x = 160.
func tile_map() -> TileMapLayer:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_RGBA8))
	tiles.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	var data := source.get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	for at in 11:
		layer.set_cell(Vector2i(at, 10), 0, Vector2i.ZERO)
		layer.set_cell(Vector2i(10, at), 0, Vector2i.ZERO)
	return layer
