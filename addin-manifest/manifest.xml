<?xml version="1.0" encoding="UTF-8"?>
<OfficeApp xmlns="http://schemas.microsoft.com/office/appforoffice/1.1"
           xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xmlns:bt="http://schemas.microsoft.com/office/officeappbasictypes/1.0"
           xmlns:ov="http://schemas.microsoft.com/office/taskpaneappversionoverrides"
           xsi:type="TaskPaneApp">
  <Id>{id}</Id>
  <Version>1.0.0.0</Version>
  <ProviderName>Crossfoot</ProviderName>
  <DefaultLocale>en-US</DefaultLocale>
  <DisplayName DefaultValue="Crossfoot"/>
  <Description DefaultValue="Tick the values that are right and cross those that are wrong. Crossfoot shows what is untested, where the fault is and how to fix it."/>
  <IconUrl DefaultValue="{origin}/icons/icon-32.png"/>
  <HighResolutionIconUrl DefaultValue="{origin}/icons/icon-64.png"/>
  <SupportUrl DefaultValue="{origin}/"/>
  <Hosts>
    <Host Name="Workbook"/>
  </Hosts>
  <Requirements>
    <Sets DefaultMinVersion="1.1">
      <Set Name="ExcelApi" MinVersion="1.14"/>
    </Sets>
  </Requirements>
  <DefaultSettings>
    <SourceLocation DefaultValue="{origin}/excel.html#token={token}"/>
  </DefaultSettings>
  <Permissions>ReadWriteDocument</Permissions>
  <VersionOverrides xmlns="http://schemas.microsoft.com/office/taskpaneappversionoverrides" xsi:type="VersionOverridesV1_0">
    <Hosts>
      <Host xsi:type="Workbook">
        <DesktopFormFactor>
          <ExtensionPoint xsi:type="PrimaryCommandSurface">
            <OfficeTab id="TabHome">
              <Group id="Crossfoot.Group">
                <Label resid="Name"/>
                <Icon>
                  <bt:Image size="16" resid="Icon16"/>
                  <bt:Image size="32" resid="Icon32"/>
                  <bt:Image size="80" resid="Icon80"/>
                </Icon>
                <Control xsi:type="Button" id="Crossfoot.Open">
                  <Label resid="Open"/>
                  <Supertip>
                    <Title resid="Open"/>
                    <Description resid="OpenTip"/>
                  </Supertip>
                  <Icon>
                    <bt:Image size="16" resid="Icon16"/>
                    <bt:Image size="32" resid="Icon32"/>
                    <bt:Image size="80" resid="Icon80"/>
                  </Icon>
                  <Action xsi:type="ShowTaskpane">
                    <SourceLocation resid="Pane"/>
                  </Action>
                </Control>
              </Group>
            </OfficeTab>
          </ExtensionPoint>
        </DesktopFormFactor>
      </Host>
    </Hosts>
    <Resources>
      <bt:Images>
        <bt:Image id="Icon16" DefaultValue="{origin}/icons/icon-16.png"/>
        <bt:Image id="Icon32" DefaultValue="{origin}/icons/icon-32.png"/>
        <bt:Image id="Icon80" DefaultValue="{origin}/icons/icon-80.png"/>
      </bt:Images>
      <bt:Urls>
        <bt:Url id="Pane" DefaultValue="{origin}/excel.html#token={token}"/>
      </bt:Urls>
      <bt:ShortStrings>
        <bt:String id="Name" DefaultValue="Crossfoot"/>
        <bt:String id="Open" DefaultValue="Test workbook"/>
      </bt:ShortStrings>
      <bt:LongStrings>
        <bt:String id="OpenTip" DefaultValue="See what is untested, find faults and fix them."/>
      </bt:LongStrings>
    </Resources>
  </VersionOverrides>
</OfficeApp>
