import os
from itertools import pairwise

import pygame
from hypothesis import example, given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from twistedgames_clients import sound
from twistedgames_clients.ui import fonts, typesetting
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.editor import Editor


class CanvasTests(SynchronousTestCase):
    def setUp(self):
        pygame.font.init()

    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(st.text(st.characters(exclude_categories=()), max_size=12))
    @example("\x00")
    @example("\u200b")
    @example("\u200d")
    @example("\ud800")
    @example("\u0301" * 500)
    @example("\u202eabc\n\u2029שלום")
    @example("﷽" * 5000)
    def test_any_string_is_drawn_within_its_width(self, text):
        canvas = Canvas(pygame.Surface((200, 50)))
        self.assertLessEqual(canvas.text(text, (0, 25), width=100), 102)
        self.assertLessEqual(canvas.paragraph(text[:200], Box(0, 0, 100, 60)), 60)

    def test_scripts_that_the_system_has_fonts_for_are_not_boxes(self):
        if "notosanscjksc" not in pygame.font.get_fonts():
            self.skipTest("there is no Chinese font here")
        drawn = [fonts.render(f"a{char}", 20, False, (255, 255, 255)).image for char in "李明"]
        self.assertNotEqual(*(pygame.image.tobytes(image, "RGBA") for image in drawn))

    def test_a_long_name_gets_smaller_type_and_then_keeps_its_end(self):
        name = "Wilhelmina Maximiliana Wombat (2)"
        whole = fonts.width(name, 20, False)
        self.assertEqual(typesetting.fit(fonts.width, name, 20, False, int(whole * 0.85))[0], name)
        self.assertRegex(
            typesetting.fit(fonts.width, name, 20, False, whole // 2)[0], r"^Wilhelmina.*… \(2\)$"
        )

    def test_wrapping_loses_nothing(self):
        text = "a few short words and_one_that_is_longer_than_any_line 大家好大家好大家好"
        lines = Canvas(pygame.Surface((1, 1))).wrap(text, 90)
        self.assertEqual("".join(lines).replace(" ", ""), text.replace(" ", ""))
        self.assertEqual([line for line in lines if fonts.width(line, 18, False) > 90], [])

    def test_a_panel_is_one_colour_right_into_its_round_corners(self):
        canvas = Canvas(pygame.Surface((300, 300)), scale=3)
        canvas.rect(Box(-10, 0, 110, 100), (39, 42, 78), 10)
        colours = [canvas.surface.get_at(at)[:3] for at in ((0, 150), (285, 15), (299, 0))]
        self.assertEqual(colours, [(39, 42, 78), (39, 42, 78), (0, 0, 0)])


class EditorTests(SynchronousTestCase):
    def press(self, editor, *keys, mod=0):
        for key in keys:
            editor.handle(pygame.event.Event(pygame.KEYDOWN, key=key, mod=mod))

    def test_editing_in_the_middle(self):
        editor = Editor(20, "one too")
        self.press(editor, pygame.K_LEFT, pygame.K_BACKSPACE)
        editor.insert("w")
        self.press(editor, pygame.K_HOME, pygame.K_BACKSPACE, pygame.K_DELETE, pygame.K_END)
        self.assertEqual(editor.text, "ne two")
        self.press(editor, pygame.K_BACKSPACE, mod=pygame.KMOD_CTRL)
        self.assertEqual(editor.text, "ne ")

    def test_it_keeps_to_one_line_and_to_its_limit(self):
        editor = Editor(5)
        editor.insert("a\nb\x00\ud800cdefg")
        self.assertEqual(editor.text, "a bcd")

    def test_keys_belong_to_the_input_method_while_it_composes(self):
        editor = Editor(9, "a")
        editor.handle(pygame.event.Event(pygame.TEXTEDITING, text="ni"))
        self.press(editor, pygame.K_BACKSPACE)
        editor.handle(pygame.event.Event(pygame.TEXTINPUT, text="你"))
        self.assertEqual((editor.text, editor.composing), ("a你", ""))


class SoundTests(SynchronousTestCase):
    def test_a_tone_has_its_pitch_and_length(self):
        samples = sound.synthesise(sound.Tone(880, 400))
        cycles = sum(before <= 0 < after for before, after in pairwise(samples))
        self.assertEqual(len(samples), sound.RATE * 0.4)
        self.assertApproximates(cycles, 880 * 0.4, 2)

    def test_no_audio_device_means_silence(self):
        pygame.mixer.quit()
        os.environ["SDL_AUDIODRIVER"] = "none at all"
        self.addCleanup(os.environ.update, SDL_AUDIODRIVER="dummy")
        speaker = sound.Speaker(muted=False)
        speaker.play(sound.WIN)
        self.assertFalse(speaker.present)
