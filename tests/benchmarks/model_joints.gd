# Plays each job's animation in Godot 4, and writes where its joints are.
extends SceneTree


func _initialize() -> void:
	await process_frame
	var path := OS.get_cmdline_user_args()[0]
	var answers := []
	for job in JSON.parse_string(FileAccess.get_file_as_string(path)):
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		document.append_from_file(job["file"], state)
		var scene := document.generate_scene(state, job["fps"])
		root.add_child(scene)
		var player: AnimationPlayer = scene.find_children("*", "AnimationPlayer", true, false)[0]
		var bones: Array = job["joints"].map(func(name): return name.replace(":", "_"))
		var rigs := scene.find_children("*", "Skeleton3D", true, false)
		var rig: Skeleton3D = rigs.filter(func(each): return each.find_bone(bones[0]) >= 0)[0]
		player.play(job["animation"])
		var places := []
		for time_s in job["times_s"]:
			player.seek(time_s, true)
			var heads := bones.map(func(name): return rig.global_transform * rig.get_bone_global_pose(rig.find_bone(name)).origin)
			places.append(heads.map(func(head): return [head.x, head.y, head.z]))
		answers.append(places)
		scene.free()
	FileAccess.open(path.get_base_dir() + "/answers.json", FileAccess.WRITE).store_string(JSON.stringify(answers))
	quit()
