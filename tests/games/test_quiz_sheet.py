import csv
from io import StringIO
from itertools import product

from twisted.trial.unittest import SynchronousTestCase

from twistedgames.api import Illegal
from twistedgames.games.quiz.questions import Question
from twistedgames.games.quiz.sheet import read_questions

QUESTIONS = (
    Question('In 1969, who said "one small step"; and where?', ("Ride", "Armstrong", "Glenn"), 1),
    Question("Half of 5?", ("1,5", "2,5", "3", "4", "5"), 1),
    Question("Orléans is in France.", ("True", "False"), 0),
)
WELL = Question("Well?", ("yes", "no"), 1)


def rights(text):
    return [question.right for question in read_questions(text)]


class ReadingTests(SynchronousTestCase):
    def test_every_way_that_a_spreadsheet_saves_it(self):
        answers = (
            lambda question: "abc"[question.right],
            lambda question: question.right + 1,
            lambda question: question.choices[question.right].upper(),
        )
        headers = ([], ["Question", *"ABCDE", "Correct"], ["Frage", *"12345", "Lösung"])
        for delimiter, end, mark, header, answer in product(
            ",;\t", ("\n", "\r\n", "\r"), ("", "\ufeff"), headers, answers
        ):
            rows = [[q.text, *(*q.choices, "", "", "")[:5], answer(q)] for q in QUESTIONS]
            writer = csv.writer(text := StringIO(), delimiter=delimiter, lineterminator=end)
            writer.writerows([header, rows[0], [""] * 7, *rows[1:], []])
            self.assertEqual(read_questions(mark + text.getvalue()), QUESTIONS, text.getvalue())

    def test_other_layouts(self):
        for text in (
            '  Well? ,  "yes", no , B) ,,,',
            ",,,,\n,Well?,yes,no,2.0",
            "sep=;\nWell?;yes;no;b",
            "Well?,yes,,no,C",
            "Year 7\nFor,May\n\n#,Question,Option 1,Option 2,Answer,Topic\n1,Well?,yes,no,2,x",
            "Correct answer,B,A,QUESTION\nB,no,yes,Well?",
            "Question,Choice,Choice,Answer\nWell?,yes,no,no",
            "question,choice_a,choice_b,correct\nquestion,choice_a,choice_b,correct\nWell?,yes,no,b",
        ):
            self.assertEqual(read_questions(text), (WELL,), text)

    def test_headings_may_carry_remarks_and_a_column_the_time(self):
        text = (
            ",Question - 120 letters,Answer 1 - short,Answer 2 - short,Time limit (sec),"
            "Correct answer(s) - pick one\n1,Well?,yes,no,30,2\n2,Well?,yes,no,,2"
        )
        self.assertEqual(read_questions(text), (Question("Well?", ("yes", "no"), 1, 30), WELL))

    def test_a_right_answer_beside_wrong_ones_is_never_a_position(self):
        text = "Question,Correct answer,Wrong 1,Wrong 2\n1 + 1?,2,3,1"
        self.assertEqual(read_questions(text), (Question("1 + 1?", ("1", "2", "3"), 1),))

    def test_a_first_question_whose_choices_look_like_headings_is_kept(self):
        for first in ("Which vitamin is in oranges?,A,B,C,C", "Sides of a triangle,1,2,3,3"):
            self.assertEqual(rights(first), [2])

    def test_the_other_rows_say_whether_2_is_a_place_or_a_text(self):
        row = "1 + 1?,2,3,4,2\n"
        self.assertEqual(rights(row + "Well?,yes,no,no"), [0, 1])
        self.assertEqual(rights(row + "Well?,yes,no,2"), [1, 1])

    def test_rows_may_differ_in_how_they_give_the_answer(self):
        self.assertEqual(rights("A?,x,y,B\nB?,x,y,1\nC?,x,y,y\nCobalt?,CO,Co,Co"), [1, 0, 1, 1])

    def test_a_cell_becomes_one_plain_line(self):
        (question,) = read_questions('"Two\r\nlines,\u00a0\u202e=1+1?",yes,no,A')
        self.assertEqual(question.text, "Two lines, =1+1?")


class RefusalTests(SynchronousTestCase):
    def refusal(self, text):
        return str(self.assertRaises(Illegal, read_questions, text))

    def test_each_fault_is_told_with_its_line(self):
        for row, cause in (
            ("Well?,yes,no,C", '"C", is none of the choices'),
            ("Well?,yes,,no,B", '"B", is none of the choices'),
            ("Well?,yes,no,0", '"0", is none of the choices'),
            ("Well?,yes,A", "two or more choices"),
            ("Well?,yes,yes,A", '"yes" is there twice'),
            ("1 + 1?,2,3,4,2", 'could mean "2" or "3". Give the choice\'s letter'),
            ("Rarest?,AB,A,O,A", "Give the choice's number"),
            ("In 1492, who sailed?,Cook,Columbus,B", "second cell"),
            ('"Well?,yes,no,A\nNext?,yes,no,A', "quotes do not match"),
            ("Caf\ufffd?,yes,no,A", "CSV UTF-8"),
            ("\x1b[2JWell?,yes,no,A", "control character"),
            ("x" * 301 + ",yes,no,A", "301 characters"),
            ("Well?,no," + "x" * 121 + ",A", "121 characters"),
            ("Well?,s,t,u,v,w,x,y,z,zz,A", "2 to 8 choices, and has 9"),
        ):
            told = self.refusal(f'"Two\r\nlines?",x,y,A\r\n\r\nFine?,x,y,y\r\n{row}')
            self.assertRegex(told, f"^Line 5: .*{cause}")

    def test_faults_under_a_header(self):
        for row, cause in (
            (",yes,no,A", "question is empty"),
            ("Well?,yes,no", "answer is missing"),
            ("Well?,yes,,A", "has 1"),
            ("Well?,yes,no,A,2", "seconds from 3 to 300"),
            ("Well, then?,yes,no,A,20", "6 cells, and the header has 5"),
        ):
            told = self.refusal(f"Question,A,B,Correct,Seconds\n{row}")
            self.assertRegex(told, f"^Line 2: .*{cause}")

    def test_a_bad_first_question_is_not_taken_for_a_header_or_a_title(self):
        for first in ("Which vitamin?,A,B,C,Z", "Well?,yes,no,maybe so", "Well?;yes;no;A"):
            self.assertRegex(self.refusal(first + "\nFine?,x,y,A" * 2), "^Line 1: ")

    def test_a_header_that_lacks_a_column(self):
        self.assertIn('no "Question" column', self.refusal("A,B,C,Correct\nx,y,z,A"))
        self.assertIn('no "Correct" column', self.refusal("Question,A,B,C\nWell?,x,y,z"))

    def test_none_and_too_many(self):
        for text in ("\ufeff \r\n,,,\r\n", "Question,A,B,Correct"):
            self.assertIn("no questions", self.refusal(text))
        self.assertRegex(self.refusal("Well?,x,y,A\n" * 1001), "^Line 1001: .* 1,000 ")
