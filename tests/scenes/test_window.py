"""A game file's scene, in the pygame client and with no window."""

import subprocess
import sys

import pygame

from tests.clients.driver import WindowCase
from tests.e2e.harness import scratch
from tests.scenes.folders import BLUE, RED, write_sampler
from twistedgames.catalog import Catalog
from twistedgames.wire import requests
from twistedgames_clients.runners.finder import scene_of
from twistedgames_clients.runners.headless import HeadlessScene
from twistedgames_clients.runners.pygame_constants import KEYS
from twistedgames_clients.scene import Box, Camera, keys
from twistedgames_clients.scene_runner import SceneCatalog, SceneRunner


class SamplerCase(WindowCase):
    def setUp(self):
        self.patch(sys, "path", list(sys.path))
        self.file = write_sampler(scratch(self))
        self.catalog = Catalog.installed([], files=[self.file])
        self.games = list(self.catalog)
        super().setUp()


class WindowTests(SamplerCase):
    def setUp(self):
        super().setUp()
        self.ada = self.online(scenes=SceneCatalog([], self.catalog))
        for request in (requests.Create("sampler"), requests.Ready()):
            self.ada.client.send(request)
        self.ada.until(lambda: self.ada.screen == "PlayScreen")

    def notes(self):
        self.ada.wait(0.3, 2)
        return self.ada.view.notes

    def test_pictures_are_placed_by_the_camera_and_mirrored_and_turned(self):
        places = (350, 300), (450, 300), (350, 460), (160, 250), (160, 350)
        colours = [self.ada.colour_at(place) for place in places]
        rounded = [tuple(255 * round(part / 255) for part in colour) for colour in colours]
        self.assertEqual(rounded, [RED, BLUE, BLUE, RED, BLUE])

    def test_two_taps_within_a_frame_each_come_once(self):
        for kind in (pygame.KEYDOWN, pygame.KEYUP) * 2:
            self.ada.post(kind, key=keys.SPACE, mod=0)
        self.assertEqual(self.notes(), ["down 32", "up 32"] * 2)
        self.assertEqual(self.ada.tones[-1].path.name, "beep.wav")

    def test_a_key_is_released_when_the_window_loses_the_keyboard(self):
        self.ada.down("a")
        self.ada.post(pygame.WINDOWFOCUSLOST)
        self.assertEqual(self.notes(), ["down 97", "up 97"])

    def test_a_press_ends_even_off_the_stage_and_no_other_release_counts(self):
        for kind, x in [(pygame.MOUSEBUTTONDOWN, 100), *[(pygame.MOUSEBUTTONUP, 810)] * 2]:
            self.ada.post(kind, pos=self.ada.on_stage((x, 300)), button=pygame.BUTTON_LEFT)
        self.assertEqual(self.notes(), ["click 100", "lift 810"])

    def test_a_prompt_takes_the_keyboard_for_a_line(self):
        self.ada.press("n")
        self.assertIn("Your note", self.ada.text)
        self.ada.press("r")
        self.ada.type(" héllo ")
        self.ada.press("return", "a")
        self.assertEqual(self.notes(), ["down 110", "up 110", "héllo", "down 97", "up 97"])

    def test_the_cause_of_a_failure_is_shown(self):
        self.ada.press("r")
        self.assertIn("RuntimeError: a bug in the scene", self.ada.text)
        self.assertEqual(len(self.flushLoggedErrors(RuntimeError)), 1)

    def test_a_scene_that_hangs_gives_way(self):
        watch = SceneRunner.hang_watch(0.3)
        watch.start()
        self.ada.tracker.scene.handle(pygame.event.Event(pygame.KEYDOWN, key=keys.H))
        watch.stop()
        self.assertIn("took over 0.3 seconds", self.ada.text)
        self.assertEqual(len(self.flushLoggedErrors(TimeoutError)), 1)


class HeadlessTests(SamplerCase):
    def test_a_missing_picture_is_named(self):
        module = self.catalog.module_of(self.games[0])
        view = module.Field()
        scene = HeadlessScene(scene_of("sampler", module), seat=0, names=["Ada"], view=view)
        (self.file.parent / "art/flag.png").unlink()
        self.assertIn("flag.png", str(self.assertRaises(FileNotFoundError, scene.show, view)))

    def test_rules_and_scene_need_no_pygame(self):
        script = """if True:
            import sys
            sys.modules["pygame"] = None
            import sampler
            from twistedgames_clients.runners.headless import HeadlessScene
            view = sampler.Field()
            print(HeadlessScene(sampler.Sampler, seat=0, names=["A"], view=view).show(view).items)
        """
        script = f"import sys; sys.path[:] = {sys.path!r}\n{script}"
        drawn = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        self.assertIn("The sampler", drawn.stdout, drawn.stderr)

    def test_our_keys_are_pygames(self):
        self.assertEqual(KEYS, {name: getattr(pygame, f"K_{name}") for name in KEYS})
        ours = keys.Z, keys.DIGITS[7], keys.ENTER, keys.UP, keys.RIGHT_SHIFT
        self.assertEqual(ours, tuple(KEYS[name] for name in ("z", "7", "RETURN", "UP", "RSHIFT")))

    def test_a_camera_stays_within_its_world(self):
        camera = Camera((0, 5000), zoom=2).within(Box(0, 0, 4000, 4000))
        self.assertEqual(camera.sight, Box(0, 3700, 400, 300))
        self.assertEqual(camera.to_stage(camera.to_world((10, 20))), (10, 20))
