import { expect } from "@playwright/test";
import { card, column, TASKS, test } from "./project";

test("the board follows the disk, through a broken file too", async ({ page, project }) => {
  await expect(card(page, "Todo", "T2")).toContainText("Loop");
  const sound = project.read(TASKS);

  project.write(TASKS, "tasks: [");
  await expect(page.getByRole("alert")).toContainText(TASKS);
  project.write(TASKS, sound.replace("Pending", "InProgress"));

  await expect(card(page, "Doing", "T2")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("the spec filter and the search narrow a long board", async ({ page, project }) => {
  const entries = Array.from(
    { length: 800 },
    (_, n) => `  - { id: M${n}, title: Mail ${n}, status: Pending }`,
  );
  project.write("specs/002-mail/tasks.yaml", ["tasks:", ...entries].join("\n"));
  await expect(column(page, "Todo").getByRole("heading")).toHaveText("Todo801");
  expect(await page.getByRole("article").count()).toBeLessThan(100);

  await page.getByLabel("Search").fill("mail 799");
  await expect(page.getByRole("article")).toHaveText([/Mail 799/]);
  await page.getByLabel("Search").clear();
  await page.getByLabel("Spec", { exact: true }).selectOption("001-cart");
  await page.reload();

  await expect(page.getByRole("article")).toHaveText([/T2/, /T1/]);

  project.remove("specs/001-cart");
  await expect(column(page, "Todo").getByRole("heading")).toHaveText("Todo800");
});

test("a newcomer is told what to do about unverified tasks and a missing name", async ({ page, project }) => {
  project.git("config", "--unset", "user.name");
  project.edit(TASKS, "status: Pending", "status: Completed");

  await expect(page.getByRole("note")).toContainText(/1 task marked done.*autospec verify --all/);
  await expect(page.getByRole("alert")).toContainText("--by NAME");
});

test("a review needs no mouse", async ({ page }) => {
  await expect(card(page, "Check")).toBeVisible();
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Sum the cart" })).toBeVisible();
  await page.keyboard.press("s");
  await expect(page.getByLabel("Reason")).toBeFocused();
  await page.keyboard.type("add a test");
  await page.keyboard.press("Control+Enter");

  await expect(card(page, "Todo")).toContainText("add a test");
});

test("the requirement table shows what no task addresses, beside a broken spec too", async ({
  page,
  project,
}) => {
  project.write("specs/002-bad/tasks.yaml", "tasks: [");
  await page.getByRole("button", { name: "Requirements" }).click();

  await expect(page.getByRole("row", { name: /FR-001/ })).toContainText("T1");
  await expect(page.getByRole("row", { name: /FR-002/ })).toContainText("No task");
});

test("the theme follows the system until it is switched", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(14, 15, 19)");

  await page.getByLabel("Switch theme").click();
  await page.reload();

  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(250, 250, 251)");
});

test("the token leaves the address, and the board is closed without it", async ({ page, context }) => {
  await expect(card(page, "Check")).toBeVisible();
  expect(page.url()).not.toContain("token");

  const other = await context.newPage();
  await other.goto(page.url());

  await expect(other.getByRole("heading")).toHaveText("This board needs its link");
});

test("the page says so when the server is gone", async ({ page, project }) => {
  await expect(card(page, "Check")).toBeVisible();
  await project.stop();

  await expect(page.getByRole("alert")).toContainText("The server is gone");
  await expect(page.locator("main")).toHaveAttribute("inert");
});
