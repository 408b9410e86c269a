import { linkedToken } from "./api/link";
import { Service } from "./api/service";
import { BrowserPage } from "./pages/BrowserPage";
import { mount, NoToken } from "./pages/mount";

const token = linkedToken();
mount(token ? <BrowserPage service={new Service(token)} /> : <NoToken />);

// A link pasted into this tab changes only the fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
