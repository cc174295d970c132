from django.contrib import admin

from .models import Company, Contact

admin.site.register(Company)


@admin.register(Contact)
class ContactAdmin(admin.ModelAdmin):
    list_display = ("name", "phone", "email", "kind", "favourite", "birthday", "company")
    list_filter = ("kind", "favourite")
    list_per_page = 25
    ordering = ("name",)
    search_fields = ("name", "email")
