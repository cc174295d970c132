"""Which checks a learned step has. A scripted stand-in is the model."""

from tests.skills.support import Tickets, current
from tests.support.shop import section

RESOLVE = 'for each name in names:\n    open "/all"\n    resolve {name}'


def with_details(shop, years):
    """Each ticket has a page of its own, which gives its year."""
    Tickets(shop, years)
    links = (f"<li><a href=/{number}>{name}</a>" for number, name in enumerate(years))
    shop.pages["/all"] = f"<h1>Tickets</h1><ul>{''.join(links)}</ul>"
    for number, (name, year) in enumerate(years.items()):
        form = f"<form method=post action=/save><input type=hidden name=name value='{name}'><button>Resolve</button>"
        shop.pages[f"/{number}"] = f"<h1>Ticket</h1><p>{name}</p><p>{name} was bought in {year}</p>{form}"


def test_a_check_that_the_model_made_before_it_acted_guards_each_replay(shop, stand_in, run_steps):
    with_details(shop, {"Lamp": 2030, "Door": 2030, "Desk": 2029})

    def careful(request):
        if "FAILED" in section(request, "Your turns"):
            return 'do:\ngive up "another year"'
        return (
            'do:\ntap "{name}"\nexpect "{name} was bought in 2030"\ntap "Resolve"\nexpect "{name}" is not shown\ndone'
        )

    model = stand_in(careful)
    result = run_steps(RESOLVE, model, variables={"names": ["Lamp", "Door", "Desk"]})
    assert (result.status, [record["name"] for record in shop.saved]) == ("failed", ["Lamp", "Door"])
    assert [current(request) for request in model.requests] == ["resolve Lamp", "resolve Desk"]


def test_a_look_alike_that_comes_into_view_is_not_taken_for_the_outcome(shop, stand_in, run_steps):
    with_details(shop, {"Lamp": 2030, "Door": 2030, "Lamp shade": 2030, "Desk": 2030})
    model = stand_in('do:\ntap "{name}"\ntap "Resolve"', "do:\ndone")
    result = run_steps(RESOLVE, model, variables={"names": ["Lamp", "Door"]})
    assert (result.status, result.model_calls, len(shop.saved)) == ("done", 2, 2)


def test_the_outcome_is_not_shown_by_a_value_that_the_step_has_nothing_to_do_with(shop, stand_in, run_steps):
    Tickets(shop, ["Lamp", "Door"])
    shop.pages["/hall"] = "<a href=/>Enter</a>"
    model = stand_in('do:\ntap "Enter"', "do:\ndone")
    program = 'for each name in names:\n    open "/hall"\n    go to the desk'
    result = run_steps(program, model, variables={"names": ["Lamp", "Sofa"]})
    assert (result.status, result.model_calls) == ("done", 2)
