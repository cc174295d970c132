"""Recipes: a grid of cards, a form that is longer than the screen, and actions behind a menu."""

from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct

from longtap.sandbox.app import App, Page, Request
from longtap.sandbox.editing import Editor
from longtap.sandbox.forms import Field

if TYPE_CHECKING:
    from longtap.sandbox.state import PhoneState


class Recipe(Struct, frozen=True):
    id: int
    title: str
    description: str = ""
    servings: str = ""
    time: str = ""
    ingredients: str = ""
    directions: str = ""


_SERVINGS = ("1", "2", "4", "6", "8")
_TIMES = ("10 min", "20 min", "30 min", "45 min", "1 h", "2 h")
FIELDS = (
    Field("title", "Title", "title", required=True),
    Field("description", "Description", "note", limit=200),
    Field("servings", "Servings", "person", "chips", options=_SERVINGS),
    Field("time", "Time", "clock", "picker", options=_TIMES),
    Field("ingredients", "Ingredients", "basket", "multiline", limit=2000),
    Field("directions", "Directions", "cutlery", "multiline", limit=5000),
)

_DISHES = (
    "Baked potato", "Bean chili", "Beet salad", "Carrot soup", "Chickpea stew", "Corn fritters", "Couscous", "Dal",
    "Dumplings", "Egg noodles", "Falafel", "Fish tacos", "Flatbread", "Fried rice", "Gnocchi", "Green curry",
    "Lasagna", "Leek pie", "Lentil soup", "Miso ramen", "Omelette", "Paella", "Pesto pasta", "Polenta", "Quiche",
    "Ratatouille", "Risotto", "Shakshuka", "Tofu bowl", "Tomato soup",
)  # fmt: skip
_EXTRAS = ("basil", "feta", "ginger", "lemon", "mint", "olives", "peas", "spinach")
_STAPLES = ("1 onion", "2 cloves of garlic", "3 tbsp oil", "1 tsp salt", "200 ml stock", "1 chili", "50 g butter")
_DESCRIPTIONS = ("A weeknight favourite", "Good for guests", "Better the next day", "Quick and cheap", "Freezes well")
_METHODS = ("Simmer", "Bake", "Fry", "Steam", "Roast")


def _populate(state: PhoneState, random: Random) -> None:
    for dish in _DISHES:
        for title in (dish, f"{dish} with {random.choice(_EXTRAS)}"):
            description, servings, time = map(random.choice, (_DESCRIPTIONS, _SERVINGS, _TIMES))
            ingredients = ", ".join(random.sample(_STAPLES, 3))
            directions = f"{random.choice(_METHODS)} until tender, then serve with {random.choice(_EXTRAS)}."
            state.recipes.append(Recipe(state.new_id(), title, description, servings, time, ingredients, directions))


app = App("Recipes", icon="pot", hue=35, populate=_populate)
Editor(app, Recipe, FIELDS, lambda state: state.recipes).install()


@app.route("GET", "")
def _list(request: Request) -> Page:
    return Page("recipes/list.html", recipes=sorted(request.state.recipes, key=lambda recipe: recipe.title.casefold()))
