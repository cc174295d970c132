"""The Django project that `django_admin` serves. It runs in a process of its own."""
