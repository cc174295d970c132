import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from longtap.core.command import Label, Target
from longtap.core.screen import Box, Element, Screen
from longtap.core.secrets import Secrets
from longtap.journal.element_history import element_history
from longtap.journal.home import new_run_folder
from longtap.journal.log import JournalWriter


def screen(title, *lines, ref="a", **fields):
    elements = [Element(f"{ref}{n}", "text", line, Box(0, 20 * n, 90, 20 * n + 15)) for n, line in enumerate(lines)]
    elements += [Element(name, "field", name, Box(0, 900, 90, 915), value) for name, value in fields.items()]
    return Screen("app", (100, 1000), tuple(elements), title=title)


@pytest.fixture
def record():
    with JournalWriter(new_run_folder(), Secrets()) as journal:

        def add(*screens):
            for each in screens:
                journal.add_frame(each)
            journal.commit()
            return journal

        yield add


def test_forty_copies_of_a_screen_are_one_hit_and_are_stored_once(record):
    copies = [screen("Log", "No error today", "Home", ref=f"load{n}") for n in range(40)]
    journal = record(screen("Sync", "Error code", "E-4411"), *copies)
    assert [(hit.frame, hit.last_frame) for hit in journal.search("error codes")] == [(1, 1), (2, 41)]
    assert "E-4411" in journal.search("error codes")[0].text
    assert journal._db.execute("SELECT count(*) FROM screens").fetchone() == (2,)


def test_an_excerpt_puts_no_label_above_another_labels_value(record):
    lines = ["Phone", "555", "Fax", "556", "Email", "ana@example.com", "City", "Faro"]
    (hit,) = record(screen("Card", *lines)).search("phone email faro")
    assert "Email\nana@example.com" in hit.text
    assert all(run in "\n".join(lines) for run in hit.text.split(" … "))


def test_near_copies_do_not_crowd_out_a_weaker_match(record):
    ticking = [screen("Log", "Error count", f"at 10:{n:02}") for n in range(40)]
    hits = record(screen("Mail", "Sorry, there was an error with the parcel that we sent"), *ticking).search("error")
    assert len(hits) == 4 and 1 in {hit.frame for hit in hits}


@pytest.mark.parametrize(
    ("query", "frame"),
    [("密码", 1), ("错误代码是多少", 1), ("注文番号", 2), ("ｅ-77", 1), ("CAFE", 3), ("주문", 4), ("A-19", 2)],
)
def test_any_script_is_found(record, query, frame):
    pages = ["密码不正确，错误代码E-77", "ご注文番号はA-19です", "Café Lisboa", "주문번호 55"]
    assert [hit.frame for hit in record(*(screen("", text) for text in pages)).search(query)] == [frame]


def test_the_page_tells_look_alikes_apart_and_a_long_text_gives_the_part_that_matters(record):
    letter = "filler " * 200 + "the locker opens with 8841 " + "filler " * 200
    journal = record(screen("Ana Silva", "Phone", "111"), screen("Ana Costa", "Phone", "222"), screen("Note", letter))
    assert "222" in journal.search("Ana Costa phone")[0].text
    (hit,) = journal.search("locker")
    assert "8841" in hit.text and len(hit.text) < 300


def test_a_common_word_still_finds_the_latest_and_a_rare_one_wins(record):
    journal = record(*(screen("Orders", f"Order {n} shipped") for n in range(1, 601)))
    assert journal.search("order 7")[0].frame == 7
    assert journal.search("order shipped")[0].frame == 600


@settings(derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(
    st.lists(st.sampled_from(['"', "*", "NEAR(", "AND", "text:", "-", "^", "\0", "'", "你", " ", "zq"])).map("".join)
)
def test_a_query_is_never_syntax(record, query):
    journal = record(screen("", "plain words"))
    assert journal.search(query) == [] == journal.frames_saying(query, 5)


def test_an_elements_values_come_in_order_with_the_latest_of_each_page_marked(record):
    def account(name, amount):
        return screen(name, "Balance", amount, "Footer")

    away = screen("Home", "Welcome")
    journal = record(account("Main", "10"), account("Main", "10"), account("Savings", "7"), away, account("Main", "25"))
    history = element_history(journal, Target(Label("Balance")))
    assert [(held.value, held.frame, held.last_frame, held.page, held.latest) for held in history] == [
        ("10", 1, 2, 'app "Main"', False),
        ("7", 3, 3, 'app "Savings"', True),
        ("25", 5, 5, 'app "Main"', True),
    ]


def test_a_value_that_comes_back_is_the_latest_again(record):
    journal = record(*(screen("Form", City=city) for city in ("Porto", "Faro", "Porto")))
    history = element_history(journal, Target(Label("City")))
    assert [(held.value, held.latest) for held in history] == [("Porto", False), ("Faro", False), ("Porto", True)]
