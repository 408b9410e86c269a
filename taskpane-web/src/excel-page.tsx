import { ExcelHost } from "./host/excel/excel-host";
import { Ribbon } from "./host/excel/ribbon";
import { ExcelPage } from "./pages/ExcelPage";
import { Connected, mount } from "./pages/mount";
import { Splash } from "./views/parts/Splash";

async function page() {
  if (typeof Office === "undefined") {
    return (
      <Splash title="Office.js did not load" onRetry={() => location.reload()}>
        Excel fetches it from Microsoft. Check your connection to the internet.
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
  const excel = { host: new ExcelHost(), ribbon: new Ribbon() };
  return <Connected page={(service) => <ExcelPage service={service} {...excel} />} />;
}

void page().then(mount);
