import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from inference.posing import geometry
from inference.posing.ik import middle_joint, swung_into_reach

_VECTORS = st.tuples(*[st.floats(-3, 3)] * 3).map(np.array)
_DIRECTIONS = _VECTORS.filter(lambda v: np.linalg.norm(v) > 0.01).map(geometry.unit)


@given(_VECTORS)
def test_rotations_convert_as_scipy_does(vector):
    matrix = Rotation.from_rotvec(vector).as_matrix()
    assert np.allclose(geometry.from_rotation_vectors(vector), matrix)
    assert np.allclose(Rotation.from_quat(geometry.quaternions(matrix)).as_matrix(), matrix)
    assert np.allclose(geometry.from_quaternions(geometry.quaternions(matrix)), matrix)
    assert np.allclose(Rotation.from_rotvec(geometry.rotation_vectors(matrix)).as_matrix(), matrix)


@given(_DIRECTIONS, _DIRECTIONS)
def test_a_swing_arrives_even_at_the_opposite_direction(start, end):
    for goal in (end, -start):
        assert np.allclose(geometry.swing(start, goal) @ start, goal, atol=1e-5)


@given(_VECTORS, _VECTORS)
def test_any_two_vectors_give_a_rotation(first, hint):
    for frame in (
        geometry.basis(first, hint),
        geometry.basis(first, first),
        geometry.facing_frames(first, hint),
    ):
        assert np.allclose(frame @ frame.T, np.eye(3), atol=1e-5)
        assert np.linalg.det(frame) > 0


@given(_VECTORS, _VECTORS)
def test_a_lone_vector_gets_the_answer_that_it_gets_in_a_batch(first, hint):
    firsts, hints = np.tile(first, (5, 1)), np.tile(hint, (5, 1))
    assert np.allclose(geometry.direction_of(first), geometry.direction_of(firsts), atol=1e-5)
    assume(np.linalg.norm(np.cross(first, hint)) > 1e-5)
    assert np.allclose(geometry.basis(first, hint), geometry.basis(firsts, hints), atol=1e-5)


@given(_DIRECTIONS, st.floats(0.11, 0.7), _VECTORS)
def test_two_bones_meet(way, distance, pole):
    middle = middle_joint(np.zeros(3), way * distance, 0.4, 0.3, pole)
    assert np.allclose(
        [np.linalg.norm(middle), np.linalg.norm(way * distance - middle)], (0.4, 0.3), atol=1e-6
    )


@given(_DIRECTIONS, _DIRECTIONS)
def test_a_swung_bone_keeps_its_length_and_reaches(bone, goal):
    swung = swung_into_reach(bone, 1.5 * goal, 0.8, 0.9)
    assert np.isclose(np.linalg.norm(swung), 1)
    assert 0.8 - 1e-5 < np.linalg.norm(1.5 * goal - swung) < 0.9 + 1e-5
