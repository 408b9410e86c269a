import { linkedToken } from "./api/link";
import { Service } from "./api/service";
import { ExcelHost } from "./host/excel/excel-host";
import { ExcelPage } from "./pages/ExcelPage";
import { mount, NoToken } from "./pages/mount";
import { Splash } from "./views/parts/Splash";

async function page() {
  if (typeof Office === "undefined") {
    return (
      <Splash title="Office.js did not load">
        Excel fetches it from Microsoft. Check the connection, then open the pane again.
      </Splash>
    );
  }
  const { host } = await Office.onReady();
  if (String(host) !== "Excel") {
    return (
      <Splash title="This page is for Excel">
        To work in a browser instead, run <code>crossfoot serve</code>.
      </Splash>
    );
  }
  const token = linkedToken();
  return token ? <ExcelPage service={new Service(token)} host={new ExcelHost()} /> : <NoToken />;
}

void page().then(mount);
