"""The window's side of the worker: a queue of tasks, their progress, and Cancel."""

from __future__ import annotations

import multiprocessing
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from core.files import guarded_paths
from core.progress import Loss, Step
from core.text import Text, say
from core.text.languages import current_language
from ui.faults import log_fault
from ui.separators import system_separators
from ui.worker import WARM_UP, Call, Crashed, Done, Refused, serve


@dataclass(frozen=True, eq=False)
class Task:
    text: Text
    # A module-level function that takes `progress` as a keyword. The window imports its module,
    # so anything heavy is imported inside it.
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    then: Callable[[Any], None]
    # Gets the message if the task fails; by default it goes to the window's message bar.
    otherwise: Callable[[Text], None] | None = None


class Tasks(QObject):
    busy_changed = Signal()
    stepped = Signal(float, str)
    trained = Signal(object)
    failed = Signal(object)
    _heard = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._queue: deque[Task] = deque()
        self._listener: threading.Thread | None = None
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self._spawn()

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def submit(self, task: Task) -> None:
        self._queue.append(task)
        if len(self._queue) == 1:
            self._begin()

    def cancel(self) -> None:
        """Drop the running task and all that wait."""
        if self._queue:
            self.stop()
            self._spawn()
            self.busy_changed.emit()

    def stop(self) -> None:
        self._queue.clear()
        self.process.kill()
        if self._listener:
            self._listener.join()
        self._connection.close()

    def _spawn(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs, WARM_UP), daemon=True)
        self.process.start()
        theirs.close()
        self._greeted = False

    def _begin(self) -> None:
        task = self._queue[0]
        if not self.process.is_alive():
            self._spawn()
        self.busy_changed.emit()
        self.stepped.emit(0.0, str(task.text))
        call = Call(
            task.function, task.arguments, guarded_paths(), system_separators(), current_language()
        )
        # A thread, because even sending blocks while the worker is still loading torch.
        self._listener = threading.Thread(target=self._converse, args=(task, call), daemon=True)
        self._listener.start()

    def _converse(self, task: Task, call: Call) -> None:
        try:
            # On Windows this process holds the worker's end of the pipe until the worker takes it.
            # If it dies before that, the pipe never breaks, and sending or receiving never ends.
            if not self._greeted:
                self._receive()
                self._greeted = True
            self._connection.send(call)
            while isinstance(message := self._receive(), Step | Loss):
                self._heard.emit(task, message)
        except (EOFError, OSError):
            message = None
        self._heard.emit(task, message)

    def _receive(self) -> Any:
        if self._connection not in wait([self._connection, self.process.sentinel]):
            raise EOFError
        return self._connection.recv()

    def _hear(self, task: Task, message: Step | Loss | Done | Refused | Crashed | None) -> None:
        if not self._queue or task is not self._queue[0]:
            return
        if isinstance(message, Step):
            self.stepped.emit(message.done, message.text)
        elif isinstance(message, Loss):
            self.trained.emit(message)
        else:
            self._finish(task, message)

    def _finish(self, task: Task, message: Done | Refused | Crashed | None) -> None:
        self._queue.popleft()
        if message is None:
            self.process.kill()
            self._spawn()
        if self._queue:
            self._begin()
        else:
            self.busy_changed.emit()
        refuse = task.otherwise or self.failed.emit
        match message:
            case Done(value):
                task.then(value)
            case Refused(text):
                refuse(text)
            case Crashed(details):
                refuse(log_fault(details))
            case None:
                refuse(
                    say(
                        "The computing stopped unexpectedly, perhaps for lack of memory. It has "
                        "been started again and your work is untouched, so you can try again."
                    )
                )
