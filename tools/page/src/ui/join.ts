// The first screen of a server's page: a name, a password if one is needed, and the open matches.
import { listMatches, type MatchSummary, type ServerSummary } from "tickmarch";

import { titleOf } from "../model/catalog.ts";
import { isNumbered, pageUrl } from "../model/live/player.ts";
import type { Session } from "../session.ts";
import { Stored } from "../storage.ts";
import {
  button,
  CachedElement,
  type Child,
  elementById,
  labelled,
  make,
  nameTag,
  type Panel,
  sentence,
} from "./dom.ts";

const LIST_EVERY_MS = 2000;
const PHASES: Record<MatchSummary["phase"], string> = {
  lobby: "Waiting for players",
  countdown: "About to start",
  starting: "Starting",
  playing: "Playing",
  paused: "Paused",
  over: "Over",
};

const lastName = new Stored<string>("localStorage", "name");

function field(title: string, properties: object) {
  const input = make("input", "");
  Object.assign(input, properties);
  return { input, label: make("label", "", make("span", "dim", title), input) };
}

/** A token comes in the link's fragment, which browsers send to no server. */
function linkedToken(): string | undefined {
  return /^#token=([\w+/=-]+)$/.exec(location.hash)?.[1];
}

function matchRow(match: MatchSummary, join: (match: string, spectate: boolean) => void) {
  const { name, mode, mapName, phase, seats, players, bots } = match,
    title = isNumbered(name) ? `Match ${name}` : name;
  const action = (verb: string, spectate: boolean) => {
    const element = button("", () => join(name, spectate), verb);
    element.type = "button";
    return labelled(`${verb} ${title}`, element);
  };
  // Only a skirmish is sure to take no players once it has begun.
  const isClosed = mode === "skirmish" && phase !== "lobby" && phase !== "countdown";
  const cells: Child[][] = [
    [nameTag(title), make("br", ""), make("small", "", `${titleOf(mode)} on ${mapName}`)],
    [`${players + bots} of ${seats} seats`, make("br", ""), make("small", "", PHASES[phase])],
    phase === "over"
      ? []
      : [!isClosed && players + bots < seats && action("Join", false), action("Watch", true)],
  ];
  return make("tr", "", ...cells.map((cell) => make("td", "", ...cell)));
}

function obstacle(summary: ServerSummary | undefined): string {
  if (summary?.draining) return "This server is closing, and starts no more matches.";
  if (summary?.needsToken && !linkedToken())
    return "This server takes only invited players. Open the link that you were given.";
  return "";
}

export function joinScreen(session: Session): Panel {
  const root = elementById("join"),
    name = field("Your name", { required: true, value: lastName.get() ?? "", maxLength: 64 }),
    password = field("Password", { type: "password", required: true }),
    match = field("Match", { placeholder: "Any, or a name for a new one", maxLength: 64 }),
    matches = new CachedElement(make("div", "scrolls")),
    back = new CachedElement(make("span", "progress")),
    fault = make("p", "bad");
  const form = make(
    "form",
    "",
    make(
      "section",
      "panel",
      make("div", "fields", name.label, password.label, match.label),
      fault,
      make("div", "choices", back.element, make("button", "primary", "Play")),
      matches.element,
    ),
  );
  fault.role = "alert";
  root.append(make("h1", "", "Tickmarch"), form);

  const join = (chosen: string, spectate: boolean) => {
    name.input.value = name.input.value.trim();
    if (!form.reportValidity()) return;
    lastName.set(name.input.value);
    session.backend.player?.join({
      name: name.input.value,
      match: chosen,
      spectate,
      password: password.input.value,
      token: linkedToken(),
    });
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    join(match.input.value.trim(), false);
  });

  let summary: ServerSummary | undefined,
    listFault = "",
    listAt = 0;
  const list = async () => {
    listAt = Infinity;
    try {
      [summary, listFault] = [await listMatches(pageUrl()), ""];
    } catch {
      listFault = "The server does not answer.";
    }
    listAt = performance.now() + LIST_EVERY_MS;
  };

  return () => {
    const { player } = session.backend,
      wasHidden = root.hidden;
    root.hidden = !player || player.source !== undefined;
    if (!player || root.hidden) return;
    if (wasHidden) {
      match.input.value =
        player.entry.match ?? new URLSearchParams(location.search).get("match") ?? "";
      name.input.focus();
      listAt = 0;
    }
    if (performance.now() >= listAt) void list();
    password.label.hidden = password.input.disabled = !summary?.needsPassword || !!linkedToken();
    const text = sentence(player.refusal) || listFault || obstacle(summary);
    if (fault.textContent !== text) fault.textContent = text;
    fault.hidden = text === "";
    back.show(player.mayReturn, () => {
      const element = button("", () => player.returnToSeat(), "Return to your match");
      element.type = "button";
      return [player.mayReturn && element];
    });
    // An empty lobby is only the server's next match, which Play joins.
    const open = summary?.matches.filter((one) => one.players + one.bots + one.spectators > 0);
    matches.show(open?.map((one) => ({ ...one, tick: 0 })) ?? null, () => [
      open && make("h2", "", "Open matches"),
      open?.length === 0 && make("p", "dim", "None yet. Play opens one, which friends can join."),
      make("table", "", ...(open ?? []).map((one) => matchRow(one, join))),
    ]);
  };
}
