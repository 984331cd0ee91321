# Installs ego-browser on Windows, and adds its folder to your PATH. It needs no administrator.
#   $env:EGO_BROWSER_INSTALL_DIR  where to put it [default: %LOCALAPPDATA%\Programs\ego-browser]
#   $env:EGO_BROWSER_RELEASE      the folder or URL of the release files [default: beside this script, or where it was published]

# The block keeps these settings out of a session that pipes the script to iex.
& {
    $ErrorActionPreference = 'Stop'
    # Windows PowerShell downloads many times slower while it shows progress.
    $ProgressPreference = 'SilentlyContinue'

    $published = '@RELEASE_URL@'
    # Each version of the program has these words, and ego lite's command of the same name does not.
    $mark = 'A browser that an AI agent and a person share'
    # Windows on Arm runs the x64 program.
    $name = 'ego-browser-win32-x64'
    $archive = "$name.tar.gz"

    function Stop-Install($reason) { throw "ego-browser was not installed. $reason" }

    function Find-Release {
        if ($env:EGO_BROWSER_RELEASE) { return $env:EGO_BROWSER_RELEASE }
        if ($PSScriptRoot -and (Test-Path -LiteralPath (Join-Path $PSScriptRoot $archive))) { return $PSScriptRoot }
        if ($published.StartsWith('https:')) { return $published }
        Stop-Install "$archive is not beside this script. Set EGO_BROWSER_RELEASE to its folder or URL."
    }

    function Get-ReleaseFile($file) {
        $copy = Join-Path $scratch $file
        try {
            if ($release.Contains('://')) { Invoke-WebRequest -UseBasicParsing -Uri "$release/$file" -OutFile $copy }
            else { Copy-Item -LiteralPath (Join-Path $release $file) -Destination $copy }
        } catch { Stop-Install "Could not get $release/${file}: $($_.Exception.Message)" }
        $copy
    }

    function Add-ToUserPath {
        # Read this way, entries such as %USERPROFILE%\bin stay as they were written.
        $key = [Microsoft.Win32.Registry]::CurrentUser.OpenSubKey('Environment', $true)
        $entries = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ })
        if ($entries -contains $folder) { return }
        $key.SetValue('Path', (($entries + $folder) -join ';'), 'ExpandString')
        # Removing a variable tells running programs that the environment has changed.
        [Environment]::SetEnvironmentVariable('EGO_BROWSER_INSTALLING', [NullString]::Value, 'User')
    }

    $onWindows = $env:OS -eq 'Windows_NT'
    $release = Find-Release
    $folder = $env:EGO_BROWSER_INSTALL_DIR
    if (-not $folder) {
        if (-not $onWindows) { Stop-Install 'On Linux and macOS, run install.sh.' }
        $folder = Join-Path $env:LOCALAPPDATA 'Programs\ego-browser'
    }
    $folder = (New-Item -ItemType Directory -Force -Path $folder).FullName
    $program = Join-Path $folder 'ego-browser.exe'
    $exists = Test-Path -LiteralPath $program
    if ($exists -and -not [Text.Encoding]::ASCII.GetString([IO.File]::ReadAllBytes($program)).Contains($mark)) {
        Stop-Install "$program is another program, such as ego lite's. Remove it, or set EGO_BROWSER_INSTALL_DIR."
    }

    # A running program can be moved but not deleted, so an upgrade may leave its folder for the next one.
    function Remove-Scratch {
        Get-ChildItem -LiteralPath $folder -Directory -Filter 'ego-browser-setup-*' |
            Remove-Item -Recurse -Force -ErrorAction SilentlyContinue
    }
    $scratch = (New-Item -ItemType Directory -Path (Join-Path $folder "ego-browser-setup-$(New-Guid)")).FullName
    try {
        $copy = Get-ReleaseFile $archive
        $expected = ((Get-Content -LiteralPath (Get-ReleaseFile "$archive.sha256") -Raw) -split ' ')[0]
        if ((Get-FileHash -LiteralPath $copy -Algorithm SHA256).Hash -ne $expected) {
            Stop-Install "$archive does not match its checksum."
        }
        # Git's tar may come first on the PATH, and takes C: for a host.
        $tar = if ($onWindows) { Join-Path $env:SystemRoot 'System32\tar.exe' } else { 'tar' }
        & $tar -xzf $copy -C $scratch "$name/ego-browser.exe"
        if ($LASTEXITCODE) { Stop-Install "Cannot unpack $archive." }
        $new = Join-Path $scratch "$name/ego-browser.exe"
        $version = & $new --version
        if ($LASTEXITCODE) { Stop-Install 'It does not run on this system.' }
        if ($exists) { Move-Item -LiteralPath $program -Destination (Join-Path $scratch 'old.exe') }
        Move-Item -LiteralPath $new -Destination $program
    } finally { Remove-Scratch }

    "Installed $version as $program."
    # Any command brings the installed skills up to date.
    & $program skill | Out-Null
    if ($onWindows) { Add-ToUserPath }
    $separator = [IO.Path]::PathSeparator
    if (($env:PATH -split $separator) -notcontains $folder) { $env:PATH += "$separator$folder" }
    $found = Get-Command ego-browser -ErrorAction SilentlyContinue
    if ($found -and $found.Source -ne $program) {
        "Your shell runs $($found.Source) instead, which is another program, such as ego lite's or an older copy."
    }
    'Next, run: ego-browser doctor'
}
