// The server draws the charts, so it must be told the time zone in which other pages show their times.

const here = new URL(location.href);
const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();

if (timeZone && timeZone !== (here.searchParams.get("zone") ?? "UTC")) {
  here.searchParams.set("zone", timeZone);
  location.replace(here);
}
