import { BrowserPage } from "./pages/BrowserPage";
import { Connected, mount } from "./pages/mount";

mount(<Connected page={(service) => <BrowserPage service={service} />} />);

// A link pasted into this tab changes only the fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
