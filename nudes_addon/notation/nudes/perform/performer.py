"""Performs a Script, frame by frame."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from ....motion.motion import Motion
from ...text.words import Reporter
from .. import limits
from ..actions.cues import add_cue
from ..actions.values import misused, number_in
from ..distributions import rounded, step_of
from ..model import UNDEFINED, Kind, Line, Operand, Script, Value, Variable
from ..scene import Scene
from ..stage import RefusedError, SkippedError, Stage
from .recorder import Recorder
from .schedule import Schedule, Task, span_of

_NUMBER = Kind.NUMBER  # an enum member is slow to look up


def perform(script: Script, progress: Callable[[float], None] | None = None) -> Motion:
    """`progress` is told, now and then, what fraction is done."""
    return Performer(script, Stage(script)).film(progress)


class Performer:
    def __init__(self, script: Script, stage: Stage) -> None:
        self.script = script
        self.speed = max(script.speed, 1)
        self.values: list[Value] = [-1.0] * len(script.variables)
        self.scene = Scene(script, stage, self.values, Reporter(script.source))
        self.main, *self.routines = (
            Schedule(lines, self.speed, self.scene.stage.size, self.values)
            for lines in (script.main, *script.routines)
        )
        spans = [
            (t.span[1], t.line.number) for t in self.main.tasks if t.span and t.span[0] < t.span[1]
        ]
        self.fixed_end = max(spans, default=(0, 1))
        self.work_left = limits.MAX_FRAME_WORK

    def film(self, progress: Callable[[float], None] | None) -> Motion:
        scene, recorder = self.scene, Recorder(self.scene)
        hidden = self.script.view[0] if self.script.view else 0
        stride = max(-self.script.speed, 1)
        last_active = 1
        try:
            self._check_fixed_work()
            while scene.frame < (length := self._length()):
                self._begin_frame(scene.frame + 1, length)
                if self._run(self.main, self._start(self.main) + scene.frame, 0):
                    last_active = scene.frame
                if scene.frame > hidden and (scene.frame - 1) % stride == 0:
                    recorder.record()
                if progress and scene.frame % 64 == 0:
                    progress(scene.frame / length)
        except RefusedError as error:
            when = f" (frame {scene.frame})" if scene.frame else ""
            scene.reporter.fail(scene.line, f"{error}{when}")
        if self.script.view and self.script.view[1] <= self.fixed_end[0] - self._start(self.main):
            last_active = self.script.view[1]
        count = bisect_right(recorder.frames, last_active)
        if not count:
            scene.reporter.fail(self.script.view_line, "VIEW keeps none of the film's frames")
        return recorder.motion(count)

    def frames_after(self, done: int | None) -> Iterator[int]:
        """For edits, whose clock is the scene's: the frames in which a line may be active."""
        frame = self._start(self.main) if done is None else done
        try:
            self._check_fixed_work()
            while frame < self._start(self.main) + self._length():
                frame += 1
                if self.main.candidates(frame):
                    yield frame
        except RefusedError as error:
            self.scene.reporter.fail(self.scene.line, str(error))

    def perform_frame(self, frame: int) -> None:
        try:
            self._begin_frame(frame, self._length())
            self._run(self.main, frame, 0)
        except RefusedError as error:
            self.scene.reporter.fail(self.scene.line, f"{error} (frame {frame})")

    def _check_fixed_work(self) -> None:
        """That of the main program's own lines is known before the film begins."""
        last, work = self._start(self.main) + self._length(), 0
        for task in self.main.tasks:
            if task.span:
                work += task.work * max(min(task.span[1], last) - task.span[0], 0)
            if work > limits.MAX_FILM_WORK:
                self.scene.line = task.line.number
                raise RefusedError(
                    f"too much work: over the limit of {limits.MAX_FILM_WORK:,} steps in a film"
                )

    def _begin_frame(self, frame: int, length: int) -> None:
        """Work is rationed over the film, so that too much is refused early."""
        scene, ration = self.scene, limits.MAX_FILM_WORK // length
        scene.frame, self.work_left = frame, min(self.work_left + ration, limits.MAX_FRAME_WORK)
        notes = len(scene.reporter.notices) + len(scene.textures) + len(scene.collision_rules)
        if notes > limits.MAX_NOTES:
            raise RefusedError(
                f"over the limit of {limits.MAX_NOTES:,} printed values, textures and rules"
            )

    def _length(self) -> int:
        """The film's last frame, as far as the variables now tell."""
        end, line = self.fixed_end
        for task in self.main.varying:
            first, last = self._span(task.line)
            if first < last > end:
                end, line = last, task.line.number
        length = max(end - self._start(self.main), 1)
        if self.script.view:
            length = min(length, self.script.view[1])
        parts = max(self.scene.stage.size, len(self.scene.stage.joints))
        if length > limits.MAX_FRAMES or length * parts > limits.MAX_PART_FRAMES:
            most = min(limits.MAX_FRAMES, limits.MAX_PART_FRAMES // parts)
            self.scene.reporter.fail(
                line, f"a film of {length:,} frames is over the limit of {most:,} for this scene"
            )
        return length

    def _start(self, routine: Schedule) -> int:
        start = routine.fixed_start
        for slot in routine.start_slots:
            value = self.values[slot]
            if isinstance(value, float) and value >= 0 and (start is None or value < start):
                start = rounded(value)
        return (start or 0) * self.speed

    def _span(self, line: Line) -> tuple[int, int]:
        self.scene.line = line.number
        start, end = self._frame(line.start), self._frame(line.end)
        if 0 <= end < start:
            self.scene.warn(f"frames {start} to {end} run backwards, so never come")
        return span_of(start, end, self.speed)

    def _frame(self, frame: int | Variable) -> int:
        if isinstance(frame, int):
            return frame
        value = number_in(self.scene, frame.slot)
        if abs(value) > limits.MAX_FRAME_NUMBER:
            raise RefusedError(
                f"{value:,.0f} is over the limit of {limits.MAX_FRAME_NUMBER:,} for a frame number"
            )
        return rounded(value)

    def _run(self, routine: Schedule, clock: int, depth: int) -> bool:
        """Runs the lines that are active at this time, and says whether there were any."""
        values, any_active = self.values, False
        self.work_left -= 5 * len(routine.varying)
        for task in routine.candidates(clock):
            start, end = task.span or self._span(task.line)
            if not start < clock <= end:
                continue
            any_active = True
            self.work_left -= task.work
            if self.work_left < 0:
                self.scene.line = task.line.number
                raise RefusedError("too much work in a frame: do calls multiply out of hand?")
            if task.copies:
                for target, source in task.copies:
                    values[target] = values[source]
            else:
                self._do(task, clock - start, end - start, depth)
        return any_active

    def _do(self, task: Task, step: int, steps: int, depth: int) -> None:
        line = task.line
        self.scene.line = line.number
        operands = self._operands(task) if task.lookups else line.operands
        if task.action is None:
            if line.action == "call":
                self._call(operands[0], 1 if line.distribution == "repeat" else step, depth)
            else:
                add_cue(self.scene, line.action, step, steps, *operands)
            return
        try:
            task.action(self.scene, step_of(line.distribution, step, steps), *operands)
        except SkippedError as reason:
            self.scene.warn(f"this line does nothing: {reason}")

    def _call(self, number: Operand, step: int, depth: int) -> None:
        assert isinstance(number, int)
        if number == UNDEFINED:
            return
        if depth >= limits.MAX_CALL_DEPTH:
            raise RefusedError(
                f"calls are nested over {limits.MAX_CALL_DEPTH} deep: "
                f"does {self.script.routine_names[number]!r} call itself without end?"
            )
        routine = self.routines[number]
        self._run(routine, self._start(routine) + step, depth + 1)

    def _operands(self, task: Task) -> list[Operand]:
        operands = list(task.line.operands)
        for position, slot, kind in task.lookups:
            value = self.values[slot]
            if isinstance(value, float):
                meaning = value if kind is _NUMBER else None
            else:
                meaning = value.meanings.get(kind)
            if meaning is None:
                raise misused(self.scene, slot, kind)
            operands[position] = meaning
        return operands
