from django.apps import AppConfig


class Contacts(AppConfig):
    name = __package__
    label = "contacts"
