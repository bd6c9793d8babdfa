// The worker. All that can take long happens here, so the page's controls never wait for it.
import {
  type Answer,
  type Breakdown,
  type Command,
  type Commands,
  messageOf,
  type Outcome,
  type Request,
} from "../protocol.js";
import { Easel } from "./easel.js";
import { type PageEngine, startPageEngine } from "./show.js";
import { Stage } from "./stage.js";

type Handlers = {
  [Name in keyof Commands]: (
    ...parameters: Parameters<Commands[Name]>
  ) => ReturnType<Commands[Name]> | Promise<ReturnType<Commands[Name]>>;
};

function handlersFor(engine: PageEngine, stage: Stage): Handlers {
  const { show } = stage;
  return {
    catalog: () => ({ scenes: engine.Scene.scenes(), tools: engine.Show.tools() }),
    textOf: async (file) => engine.Show.textOf(file.name, new Uint8Array(await file.arrayBuffer())),
    open: (link, prelude, history) => stage.open(link, prelude, history),
    set: (path, value) => stage.set(path, value),
    endGesture: () => show.endGesture(),
    undo: () => stage.edit(() => show.undo()),
    redo: () => stage.edit(() => show.redo()),
    restart: () => show.restart(),
    lower: (share) => show.lower(share),
    runAll: () => show.runAll(),
    timeWith: (index) => stage.timeWith(index),
    step: () => show.step(),
    chooseSpecies: (place) => show.chooseSpecies(place),
    select: (any) => show.select(any),
    follow: (on) => {
      if (on && !show.status().selected) show.select(true);
      show.follow(on);
    },
    press: (x, y) => show.press(x, y),
    hold: (x, y) => show.hold(x, y),
    release: () => show.release(),
    cancel: () => show.cancel(),
    pan: (x, y) => show.pan(x, y),
    orbit: (x, y) => show.orbit(x, y),
    zoom: (factor, x, y) => show.zoom(factor, x, y),
    resetCamera: () => show.resetCamera(),
  };
}

async function obey(handlers: Handlers, [name, ...parameters]: Command): Promise<Outcome> {
  try {
    return { result: await Reflect.apply(handlers[name], undefined, parameters) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

async function start(): Promise<(request: Request) => Promise<Answer>> {
  const engine = await startPageEngine().catch((cause: unknown) => {
    throw new Error(
      "This browser can't run the engine, which needs WebAssembly with SIMD. " +
        `Try a newer browser. (${String(cause)})`,
    );
  });
  const stage = new Stage(engine);
  const { show } = stage;
  const easel = new Easel(engine, show);
  const handlers = handlersFor(engine, stage);
  let described = "";
  return async (request) => {
    show.configure(request.view);
    show.resize(...request.size);
    const outcomes: Outcome[] = [];
    for (const command of request.commands) outcomes.push(await obey(handlers, command));
    show.resize(...request.size); // for a scene that is new
    let fault: string | undefined;
    try {
      show.advance(request.seconds);
    } catch (error) {
      fault = messageOf(error);
    }
    const status = show.status();
    const { featured } = request.view;
    const isNew = described !== (described = [status.revision, status.species, featured].join());
    return {
      outcomes,
      status,
      fault,
      asked: isNew ? stage.describe(featured) : undefined,
      ...easel.paint(request),
    };
  };
}

const started = start();
// A failure may come before the first request, whose answer reports it.
started.catch(() => undefined);
onmessage = ({ data }: MessageEvent<Request>) => {
  started
    .then((serve) => serve(data))
    .then((answer) => postMessage(answer, { transfer: answer.picture ? [answer.picture] : [] }))
    .catch((error: unknown) => postMessage({ broken: messageOf(error) } satisfies Breakdown));
};
