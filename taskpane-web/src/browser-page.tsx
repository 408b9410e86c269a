import { hasLinkedToken } from "./api/link";
import { BrowserPage } from "./pages/BrowserPage";
import { Connected, mount } from "./pages/mount";

mount(<Connected page={(service) => <BrowserPage service={service} />} />);

// A link pasted into this tab changes only the fragment, and its token is read on loading.
addEventListener("hashchange", () => hasLinkedToken() && location.reload());
