export type Dialog = "help" | "menu" | "result" | "confirmSurrender" | "confirmQuit";

/** What the viewer has chosen to see. */
export class View {
  dialog: Dialog | undefined;
  /** The player whose view a spectator has; 0 shows everything. */
  player = 0;
  debug = false;
  graph = false;
  traffic = false;
}
