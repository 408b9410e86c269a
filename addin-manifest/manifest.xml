<?xml version="1.0" encoding="UTF-8"?>
<OfficeApp xmlns="http://schemas.microsoft.com/office/appforoffice/1.1"
           xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xmlns:bt="http://schemas.microsoft.com/office/officeappbasictypes/1.0"
           xmlns:ov="http://schemas.microsoft.com/office/taskpaneappversionoverrides"
           xsi:type="TaskPaneApp">
  <Id>{id}</Id>
  <Version>1.1.0.0</Version>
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
      <Set Name="SharedRuntime" MinVersion="1.1"/>
    </Sets>
  </Requirements>
  <DefaultSettings>
    <SourceLocation DefaultValue="{origin}/excel.html#token={token}"/>
  </DefaultSettings>
  <Permissions>ReadWriteDocument</Permissions>
  <VersionOverrides xmlns="http://schemas.microsoft.com/office/taskpaneappversionoverrides" xsi:type="VersionOverridesV1_0">
    <Hosts>
      <Host xsi:type="Workbook">
        <Runtimes>
          <Runtime resid="Pane" lifetime="long"/>
        </Runtimes>
        <DesktopFormFactor>
          <FunctionFile resid="Pane"/>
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
                <Control xsi:type="Button" id="Crossfoot.Right">
                  <Label resid="Right"/>
                  <Supertip>
                    <Title resid="Right"/>
                    <Description resid="RightTip"/>
                  </Supertip>
                  <Icon>
                    <bt:Image size="16" resid="Right16"/>
                    <bt:Image size="32" resid="Right32"/>
                    <bt:Image size="80" resid="Right80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction">
                    <FunctionName>markRight</FunctionName>
                  </Action>
                </Control>
                <Control xsi:type="Button" id="Crossfoot.Wrong">
                  <Label resid="Wrong"/>
                  <Supertip>
                    <Title resid="Wrong"/>
                    <Description resid="WrongTip"/>
                  </Supertip>
                  <Icon>
                    <bt:Image size="16" resid="Wrong16"/>
                    <bt:Image size="32" resid="Wrong32"/>
                    <bt:Image size="80" resid="Wrong80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction">
                    <FunctionName>markWrong</FunctionName>
                  </Action>
                </Control>
                <Control xsi:type="Button" id="Crossfoot.Fix">
                  <Label resid="Fix"/>
                  <Supertip>
                    <Title resid="Fix"/>
                    <Description resid="FixTip"/>
                  </Supertip>
                  <Icon>
                    <bt:Image size="16" resid="Fix16"/>
                    <bt:Image size="32" resid="Fix32"/>
                    <bt:Image size="80" resid="Fix80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction">
                    <FunctionName>suggestFixes</FunctionName>
                  </Action>
                </Control>
                <Control xsi:type="Button" id="Crossfoot.Test">
                  <Label resid="Test"/>
                  <Supertip>
                    <Title resid="Test"/>
                    <Description resid="TestTip"/>
                  </Supertip>
                  <Icon>
                    <bt:Image size="16" resid="Test16"/>
                    <bt:Image size="32" resid="Test32"/>
                    <bt:Image size="80" resid="Test80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction">
                    <FunctionName>testCell</FunctionName>
                  </Action>
                </Control>
                <Control xsi:type="Button" id="Crossfoot.Shade">
                  <Label resid="Shade"/>
                  <Supertip>
                    <Title resid="Shade"/>
                    <Description resid="ShadeTip"/>
                  </Supertip>
                  <Icon>
                    <bt:Image size="16" resid="Shade16"/>
                    <bt:Image size="32" resid="Shade32"/>
                    <bt:Image size="80" resid="Shade80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction">
                    <FunctionName>toggleShading</FunctionName>
                  </Action>
                </Control>
              </Group>
            </OfficeTab>
          </ExtensionPoint>
          <ExtensionPoint xsi:type="ContextMenu">
            <OfficeMenu id="ContextMenuCell">
              <Control xsi:type="Menu" id="Crossfoot.Menu">
                <Label resid="Name"/>
                <Supertip>
                  <Title resid="Name"/>
                  <Description resid="OpenTip"/>
                </Supertip>
                <Icon>
                  <bt:Image size="16" resid="Icon16"/>
                  <bt:Image size="32" resid="Icon32"/>
                  <bt:Image size="80" resid="Icon80"/>
                </Icon>
                <Items>
                  <Item id="Crossfoot.Menu.Right">
                    <Label resid="Right"/>
                    <Supertip>
                      <Title resid="Right"/>
                      <Description resid="RightTip"/>
                    </Supertip>
                    <Icon>
                      <bt:Image size="16" resid="Right16"/>
                      <bt:Image size="32" resid="Right32"/>
                      <bt:Image size="80" resid="Right80"/>
                    </Icon>
                    <Action xsi:type="ExecuteFunction">
                      <FunctionName>markRight</FunctionName>
                    </Action>
                  </Item>
                  <Item id="Crossfoot.Menu.Wrong">
                    <Label resid="Wrong"/>
                    <Supertip>
                      <Title resid="Wrong"/>
                      <Description resid="WrongTip"/>
                    </Supertip>
                    <Icon>
                      <bt:Image size="16" resid="Wrong16"/>
                      <bt:Image size="32" resid="Wrong32"/>
                      <bt:Image size="80" resid="Wrong80"/>
                    </Icon>
                    <Action xsi:type="ExecuteFunction">
                      <FunctionName>markWrong</FunctionName>
                    </Action>
                  </Item>
                  <Item id="Crossfoot.Menu.Fix">
                    <Label resid="Fix"/>
                    <Supertip>
                      <Title resid="Fix"/>
                      <Description resid="FixTip"/>
                    </Supertip>
                    <Icon>
                      <bt:Image size="16" resid="Fix16"/>
                      <bt:Image size="32" resid="Fix32"/>
                      <bt:Image size="80" resid="Fix80"/>
                    </Icon>
                    <Action xsi:type="ExecuteFunction">
                      <FunctionName>suggestFixes</FunctionName>
                    </Action>
                  </Item>
                  <Item id="Crossfoot.Menu.Test">
                    <Label resid="Test"/>
                    <Supertip>
                      <Title resid="Test"/>
                      <Description resid="TestTip"/>
                    </Supertip>
                    <Icon>
                      <bt:Image size="16" resid="Test16"/>
                      <bt:Image size="32" resid="Test32"/>
                      <bt:Image size="80" resid="Test80"/>
                    </Icon>
                    <Action xsi:type="ExecuteFunction">
                      <FunctionName>testCell</FunctionName>
                    </Action>
                  </Item>
                </Items>
              </Control>
            </OfficeMenu>
          </ExtensionPoint>
        </DesktopFormFactor>
      </Host>
    </Hosts>
    <Resources>
      <bt:Images>
        <bt:Image id="Icon16" DefaultValue="{origin}/icons/icon-16.png"/>
        <bt:Image id="Icon32" DefaultValue="{origin}/icons/icon-32.png"/>
        <bt:Image id="Icon80" DefaultValue="{origin}/icons/icon-80.png"/>
        <bt:Image id="Right16" DefaultValue="{origin}/icons/right-16.png"/>
        <bt:Image id="Right32" DefaultValue="{origin}/icons/right-32.png"/>
        <bt:Image id="Right80" DefaultValue="{origin}/icons/right-80.png"/>
        <bt:Image id="Wrong16" DefaultValue="{origin}/icons/wrong-16.png"/>
        <bt:Image id="Wrong32" DefaultValue="{origin}/icons/wrong-32.png"/>
        <bt:Image id="Wrong80" DefaultValue="{origin}/icons/wrong-80.png"/>
        <bt:Image id="Fix16" DefaultValue="{origin}/icons/fix-16.png"/>
        <bt:Image id="Fix32" DefaultValue="{origin}/icons/fix-32.png"/>
        <bt:Image id="Fix80" DefaultValue="{origin}/icons/fix-80.png"/>
        <bt:Image id="Test16" DefaultValue="{origin}/icons/test-16.png"/>
        <bt:Image id="Test32" DefaultValue="{origin}/icons/test-32.png"/>
        <bt:Image id="Test80" DefaultValue="{origin}/icons/test-80.png"/>
        <bt:Image id="Shade16" DefaultValue="{origin}/icons/shade-16.png"/>
        <bt:Image id="Shade32" DefaultValue="{origin}/icons/shade-32.png"/>
        <bt:Image id="Shade80" DefaultValue="{origin}/icons/shade-80.png"/>
      </bt:Images>
      <bt:Urls>
        <bt:Url id="Pane" DefaultValue="{origin}/excel.html#token={token}"/>
      </bt:Urls>
      <bt:ShortStrings>
        <bt:String id="Name" DefaultValue="Crossfoot"/>
        <bt:String id="Open" DefaultValue="Test workbook"/>
        <bt:String id="Right" DefaultValue="Right"/>
        <bt:String id="Wrong" DefaultValue="Wrong…"/>
        <bt:String id="Fix" DefaultValue="Suggest fixes"/>
        <bt:String id="Test" DefaultValue="Test this cell"/>
        <bt:String id="Shade" DefaultValue="Shading on/off"/>
      </bt:ShortStrings>
      <bt:LongStrings>
        <bt:String id="OpenTip" DefaultValue="See what is untested, find faults and fix them."/>
        <bt:String id="RightTip" DefaultValue="Mark the selected values as right."/>
        <bt:String id="WrongTip" DefaultValue="Mark the selected value as wrong, and say what it should be."/>
        <bt:String id="FixTip" DefaultValue="Find changes to this cell that give the values you expect."/>
        <bt:String id="TestTip" DefaultValue="Find inputs that reach what is untested in the selection."/>
        <bt:String id="ShadeTip" DefaultValue="Shade what is tested or suspect, or remove the shading."/>
      </bt:LongStrings>
    </Resources>
  </VersionOverrides>
  <ExtendedOverrides Url="{origin}/shortcuts.json"/>
</OfficeApp>
