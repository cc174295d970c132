"""Log in to a Django site with Playwright, then have longtap find the accounts with an outside email address."""

import argparse
import asyncio
import os

from playwright.async_api import async_playwright
from pydantic import BaseModel

import longtap
from longtap.devices.web import find_browser

PROGRAM = """
open "/admin/auth/user/"
for each next_page in {range(2, 10000)}:
    read table near "Email address" -> rows
    extend users with {rows}
    if link "{next_page}" is not shown:
        break
    tap link "{next_page}"
answer {[user for user in users if is_outside(user.email_address)]}
"""


class Account(BaseModel):
    username: str
    email_address: str


async def audit(url: str, admin: str, domain: str) -> list[Account]:
    def is_outside(email: str) -> bool:
        return "@" in email and not email.lower().endswith(f"@{domain}")

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser())
        page = await browser.new_page()
        await page.goto(url)
        await page.get_by_label("Username").fill(admin)
        await page.get_by_label("Password").fill(os.environ["PASSWORD"])
        await page.get_by_role("button", name="Log in").click()

        result = await longtap.arun(
            longtap.parse(PROGRAM), device=page, functions=[is_outside], answer_type=list[Account]
        )
    if result.answer is None:
        raise SystemExit(result.reason)
    return result.answer


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("url", "admin", "domain"):
        parser.add_argument(name)
    for account in asyncio.run(audit(**vars(parser.parse_args()))):
        print(account.username, account.email_address)
