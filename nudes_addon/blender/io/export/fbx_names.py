"""Gives the objects of an FBX file the names that an engine is to see."""

from .bind_scene import StandIns
from .fbx_file import Element, FbxScene, name_of, rename
from .takes import Skeleton


def name_objects(root: Element, stand_ins: StandIns, skeletons: list[Skeleton]) -> None:
    """Name each copy as its original is named, and make the bones' names unique.

    FBX readers bind a curve to a bone by its name alone. So a figure whose bones' names are taken
    gets a namespace, as in `Follower:pelvis`.
    """
    scene = FbxScene.of(root)
    models = scene.family(0, b"Model")
    figures = zip(skeletons, stand_ins.armatures, strict=True)
    taken: set[str] = set()
    for skeleton, armature in sorted(figures, key=lambda figure: _precedence(figure[0])):
        if not taken.isdisjoint(skeleton.bones):
            bones = scene.family(models[armature.name], b"Model")
            for name in skeleton.bones:
                rename(scene.objects[bones[name]], f"{skeleton.name}:{name}")
        taken.update(skeleton.bones)
    for each in scene.objects.values():
        if name_of(each) in stand_ins.names:
            rename(each, stand_ins.names[name_of(each)])


def _precedence(skeleton: Skeleton) -> tuple[bool, int]:
    """Dancers choose first, in their own order, and then the other figures from the largest."""
    return not skeleton.is_human, 0 if skeleton.is_human else -len(skeleton.bones)
