import { render } from "preact";
import { createApp } from "./createApp.tsx";

const app = createApp();
render(app.root, document.body);
app.start();
