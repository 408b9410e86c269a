import { keep, recall } from "../api/memory";
import type { At, Session } from "../api/types";
import { contains, type Area } from "../cells/address";
import type { Host } from "../host/host";
import type { Messages } from "./messages";
import type { Navigation, NavigationState } from "./navigation";
import type { Review } from "./review";
import { Slice } from "./slice";

interface Progress {
  session: Session;
  tab: NavigationState["tab"];
}

export interface TourStep {
  text: string;
  /** The cell that the step is about. */
  cell?: At;
  /** The user has done what the step asks. A step without this has a button to go on. */
  isDone?: (state: Progress) => boolean;
}

export function isDemo({ summary }: Session): boolean {
  const shape = summary.sheets.map(({ name, rows, columns }) => `${name} ${rows}x${columns}`);
  return shape.join() === "Payroll 18x9,Rates 8x2";
}

const netPay = (row: number) => ({ sheet: "Payroll", row: row - 1, column: 8 });

function isMarked({ session }: Progress, row: number, shade?: "right"): boolean {
  const covers = (area: Area) => area.sheet === "Payroll" && contains(area, netPay(row));
  return session.shading.some(
    (patch) =>
      patch.layer === "marks" && covers(patch.area) && patch.shade === (shade ?? patch.shade),
  );
}

export const TOUR: TourStep[] = [
  {
    text: "The total of this payroll should be about 5,500, and it looks low. Choose Wrong, and type: about 5,500",
    cell: netPay(15),
    isDone: (state) => isMarked(state, 15),
  },
  {
    text: "Under the likely fix is one question, in round numbers. 40 hours at 20 and 8 at 30 make 1,040, so choose Wrong and type that.",
    isDone: (state) => state.session.summary.tests > 1 || isMarked(state, 15, "right"),
  },
  {
    text: "The likely fix puts back a lost overtime factor, and meets both your answers. Accept it, then Apply.",
    isDone: (state) => isMarked(state, 15, "right"),
  },
  {
    text: "The total is right, but could the other formulas be wrong? Open Test next.",
    isDone: (state) => state.tab === "next",
  },
  {
    text: "Each step is one formula, and those that matter most come first. Press R if it is right. Your sheet stays as it is.",
  },
  {
    text: "That is all there is to it. Your answers stay as tests, and run again whenever a formula changes.",
  },
];

/** The walk through the demo. */
export class Tour extends Slice<{ step?: number }> {
  constructor(
    private readonly review: Review,
    private readonly host: Host,
    private readonly messages: Messages,
    private readonly navigation: Navigation,
  ) {
    const { session } = review.state;
    super(isDemo(session) && session.summary.tests === 0 && !recall("toured") ? { step: 0 } : {});
  }

  /** Past the last step, the tour is over. */
  goTo(step: number): void {
    const { cell } = TOUR[step] ?? {};
    if (step >= TOUR.length) keep("toured");
    this.set({ step: step < TOUR.length ? step : undefined });
    if (!cell) return;
    this.navigation.show("check");
    this.navigation.goTo(cell);
  }

  async start(): Promise<void> {
    if (isDemo(this.review.state.session)) {
      this.goTo(0);
      return;
    }
    keep("toured", null);
    await this.messages.reporting(() => this.host.openDemo(this.review.api.service));
  }
}
